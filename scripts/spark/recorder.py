"""Prints, or records, the plan that a real Spark makes for the last statement of each SQL file."""

import argparse
import logging
import re
import shutil
import sys
import tempfile
from pathlib import Path

try:
    import pyspark
except ImportError:
    sys.exit(f"{sys.executable} has no pyspark. Install pyspark==4.1.2, or set SPARK_PYTHON to a Python that has it.")

from oracle import Oracle

SPARK_VERSION = "4.1.2"
VIEWS = {
    "simple": ("simple", {}),
    "formatted": ("formatted", {}),
    "aqe": ("simple", {"spark.sql.adaptive.enabled": "true"}),
}
STATED_ERROR = re.compile(r"^-- error: (\S+)", re.M)


def record(oracle, suite, view):
    """Writes SUITE/VIEW/NAME.txt for each SUITE/NAME.sql. Errors are the same in every view, so only one has them."""
    schema = suite / "schema.sql"
    shutil.rmtree(suite / view, ignore_errors=True)
    (suite / view).mkdir()
    for path in sorted(set(suite.glob("*.sql")) - {schema}):
        stated = STATED_ERROR.search(path.read_text("utf-8-sig"))
        if stated:
            answer = f"ERROR {stated.group(1)}\n(stated in the SQL file: Spark {SPARK_VERSION} has no such check)\n"
        else:
            answer = oracle.explain(path, schema if schema.exists() else None, *VIEWS[view])
        if answer.startswith("ERROR"):
            if view != "simple":
                continue
            print(f"{suite.name}/{path.name}: {' '.join(answer.split())[:220]}")
        (suite / view / f"{path.stem}.txt").write_text(answer, "utf-8")


def arguments():
    parser = argparse.ArgumentParser(prog="scripts/spark/explain", description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, help="SQL files, or with --record suite folders")
    parser.add_argument("--schema", type=Path, help="CREATE TABLE statements to run first")
    parser.add_argument("--mode", default="simple", choices=["simple", "extended", "formatted", "cost"])
    parser.add_argument("--conf", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--trace", action="store_true", help="print the plan after each rule that changed it")
    parser.add_argument("--record", action="store_true", help="write each answer to SUITE/VIEW/NAME.txt")
    parser.add_argument("--views", default=",".join(VIEWS), help="with --record (default: %(default)s)")
    args = parser.parse_args()
    # Spark takes seconds to start, so mistakes are reported before it does.
    for path in args.paths:
        if not (path.is_dir() if args.record else path.is_file()):
            parser.error(f"{path} is not a {'folder' if args.record else 'file'}")
    if args.schema and not args.schema.is_file():
        parser.error(f"{args.schema} is not a file")
    if not set(args.views.split(",")) <= VIEWS.keys():
        parser.error(f"the views are {', '.join(VIEWS)}")
    if not all("=" in pair for pair in args.conf):
        parser.error("--conf takes KEY=VALUE")
    return args


def main():
    args = arguments()
    if pyspark.__version__ != SPARK_VERSION:
        print(f"This is Spark {pyspark.__version__}, whose plans may differ from {SPARK_VERSION}'s.", file=sys.stderr)
    logging.disable(logging.CRITICAL)
    conf = dict(pair.split("=", 1) for pair in args.conf)
    with tempfile.TemporaryDirectory(prefix="spark-oracle-") as warehouse:
        oracle = Oracle(warehouse)
        for path in args.paths:
            if args.record:
                for view in args.views.split(","):
                    record(oracle, path, view)
                continue
            if len(args.paths) > 1:
                print(f"### {path}")
            print(oracle.explain(path, args.schema, args.mode, conf, args.trace), flush=True)


if __name__ == "__main__":
    main()
