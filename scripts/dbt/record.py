"""Writes the dbt fixtures under test/dbt with real dbt, on a local Spark. test/dbt/README.md says how to run it."""

import argparse
import os
import re
import shutil
import sys
import tempfile
from contextlib import contextmanager, nullcontext
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.dont_write_bytecode = True
sys.path.insert(0, str(ROOT / "scripts/spark"))
os.environ.update(SPARK_LOCAL_IP="127.0.0.1", TZ="UTC", DBT_SEND_ANONYMOUS_USAGE_STATS="false")

from dbt.adapters.spark.session import Cursor
from dbt.cli.main import dbtRunner

import oracle
from artifacts import read_artifacts, write_artifacts, write_difference
from statements import statements

FIXTURES = ROOT / "test/dbt"
# The pull requests that change no file, with the options that they compile with.
OPTIONS = {"other-schema": ["--target", "pull"], "selected": ["--select", "port_shares"]}
MODEL_BYTES = 10**9
SEED_BYTES = 1000
DELTA = {
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    "spark.databricks.delta.snapshotPartitions": "1",
}
# With no rows to work on, these only take time. Plans are made without them.
QUICK = {"spark.sql.shuffle.partitions": "1", "spark.sql.codegen.wholeStage": "false"}
MODEL = re.compile(r'"node_id": "model\.\w+\.(\w+)"')
# Delta's MERGE shows its plans only as it runs, so it is left out.
WRITE = re.compile(r"\*/\s*(create (or replace )?(table|view)|insert) ", re.I)
CACHE = re.compile(r"\*/\s*cache ", re.I)


def dbt(project, *arguments):
    os.chdir(project)
    result = dbtRunner().invoke([*arguments, "--quiet", "--no-partial-parse"])
    if not result.success:
        sys.exit(f"dbt {' '.join(arguments)} failed. {result.exception or ''}")


def declare_sizes(spark):
    """The tables hold no rows, so each is given a size."""
    for database, name in spark.tables():
        table = spark.catalog.getTable(database, name)
        if table.tableType().name() != "VIEW":
            stated = table.properties().get("spark.sql.statistics.totalSize")
            is_seed = (FIXTURES / f"harbour/seeds/{name}.csv").exists()
            size = stated.get() if stated.isDefined() else SEED_BYTES if is_seed else MODEL_BYTES
            spark.catalog.alterTableStats(database, name, spark.state.statistics(str(size)))
    spark.root._jsparkSession.sessionState().catalog().invalidateAllCachedTables()


@contextmanager
def planning(spark):
    declare_sizes(spark)
    for key in QUICK:
        spark.root.conf.unset(key)
    yield
    for key, value in QUICK.items():
        spark.root.conf.set(key, value)


def plan_of(spark, sql):
    with planning(spark):
        text = spark.plan_text(spark.root, sql, "simple", False).split("\n\n== InlineCTE")[0]
    return text.replace(spark.warehouse, "/warehouse").rstrip() + "\n"


def run_with_plans(spark, project, run):
    """Each model's plan is that of the statement with which dbt writes it, taken just before it runs."""
    plans, execute = {}, Cursor.execute

    def explaining(cursor, sql, *parameters):
        model = MODEL.search(sql)
        if model and WRITE.search(sql):
            plans[model.group(1)] = plan_of(spark, sql)
        # A cache is planned where it is declared.
        with planning(spark) if CACHE.search(sql) else nullcontext():
            execute(cursor, sql, *parameters)

    Cursor.execute = explaining
    dbt(project, *run)
    Cursor.execute = execute
    return plans


def record(work):
    spark = oracle.Oracle(str(work / "warehouse"))
    for sql in statements((FIXTURES / "sources.sql").read_text()):
        spark.run(spark.root, sql)
    sources = shutil.copytree(FIXTURES / "harbour", work / "sources", ignore=shutil.ignore_patterns("target"))
    project = shutil.copytree(sources, work / "harbour")
    # The session method cannot run a Python model. Incremental models are so only from their second run.
    run = ["run", "--exclude", "forecast"]
    for command in (["seed"], run, ["snapshot"]):
        dbt(project, *command)
    plans = run_with_plans(spark, project, run)
    declare_sizes(spark)
    shutil.rmtree(project / "target")
    dbt(project, "docs", "generate")
    base = read_artifacts(project / "target")
    write_artifacts(base, FIXTURES / "harbour/target")
    shutil.rmtree(FIXTURES / "plans", ignore_errors=True)
    (FIXTURES / "plans").mkdir()
    for name, text in plans.items():
        (FIXTURES / f"plans/{name}.txt").write_text(text)

    for name in sorted({*OPTIONS, *os.listdir(FIXTURES / "pulls")}):
        pull, checkout = FIXTURES / "pulls" / name, shutil.copytree(sources, work / name)
        pull.mkdir(exist_ok=True)
        shutil.copytree(pull, checkout, dirs_exist_ok=True)
        dbt(checkout, "compile", *OPTIONS.get(name, []))
        write_difference(base, read_artifacts(checkout / "target"), pull / "manifest-changes.json")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jars", nargs="+", type=Path, help="the jars of Delta: delta-spark and delta-storage")
    jars = ":".join(str(jar.resolve()) for jar in parser.parse_args().jars)
    oracle.SETTINGS.update({**DELTA, **QUICK, "spark.driver.extraClassPath": jars, "spark.ui.showConsoleProgress": "false"})
    with tempfile.TemporaryDirectory() as work:
        record(Path(work))


if __name__ == "__main__":
    main()
