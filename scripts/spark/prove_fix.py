"""Runs each query that `cte-explain fix` edits, before and after, and compares the rows. See docs/fix.md."""

import argparse
import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from runner import Failed, Runner
from seeded import Seeder

HERE = Path(__file__).resolve().parent
# The share of dirt in each data set. The next is tried only while the query has failed or given no rows.
DIRT = (0.1, 0, 0)
# Ways to run a query that must not matter. One whose rows they change, by LIMIT, ties or rand(), has no one answer.
SHAKES = (
    ({"spark.sql.shuffle.partitions": "5", "spark.sql.adaptive.coalescePartitions.enabled": "false"}, False),
    ({"spark.sql.autoBroadcastJoinThreshold": "-1"}, True),
)
BAD = ("other rows", "fails now")


def memory_key(spark, schema, before, after):
    """Changes with all that a verdict rests on."""
    files = [HERE / "seeded.py", HERE / "runner.py", *([schema] if schema else [])]
    texts = [*(path.read_text() for path in files), repr((DIRT, SHAKES)), spark, before, after]
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()


def edited_queries(suite, copy, command, spark):
    """How many queries the suite has, and the name and both texts of each that is edited."""
    copy.mkdir()
    names = sorted(path.name for path in suite.glob("*.sql") if path.name != "schema.sql")
    schema = ["--schema", str(suite.resolve() / "schema.sql")] if (suite / "schema.sql").exists() else []
    for name in names:
        shutil.copyfile(suite / name, copy / name)
    # Named one by one, the files would lend each other their definitions.
    (copy / "none").mkdir()
    (copy / "cte-explain.config.json").write_text(json.dumps({"version": 1, "paths": ["none"]}))
    fix = [command, "fix", "--write", "--spark", spark, *schema, *names]
    run = subprocess.run(fix, cwd=copy, capture_output=True, text=True)
    if "Nothing to change" not in run.stderr and "written to" not in run.stderr:
        sys.exit(run.stderr)
    texts = [(name, (suite / name).read_text("utf-8-sig"), (copy / name).read_text("utf-8-sig")) for name in names]
    return len(names), [(name, before, after) for name, before, after in texts if before != after]


def is_unsteady(runner, text, seeder, rows):
    try:
        return any(runner.rows(text, seeder, settings, backwards) != rows for settings, backwards in SHAKES)
    except Failed:
        return False


def judge(runner, before, after):
    """A verdict, and what it rests on."""
    verdict = None
    for seed, dirt in enumerate(DIRT):
        seeder = Seeder(before, seed, dirt)
        try:
            old = runner.rows(before, seeder)
        except Failed as failure:
            verdict = verdict or ("never ran", str(failure))
            continue
        # Clean data is tried only to get rows.
        if not old and verdict and verdict[0] == "both empty":
            continue
        try:
            new = runner.rows(after, seeder)
        except Failed as failure:
            return "fails now", f"{failure}, on data set {seed}"
        if old != new:
            detail = f"{len(old)} rows, then {len(new)}, on data set {seed}"
            return "no one answer" if is_unsteady(runner, before, seeder, old) else "other rows", detail
        if old:
            return "same rows", f"{len(old)}, on data set {seed}"
        verdict = "both empty", ""
    return verdict


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="+", type=Path, help="folders of NAME.sql, with a schema.sql")
    parser.add_argument("--spark", default="4.1", help="the release that is installed, and that fix edits for")
    parser.add_argument("--command", default=str(HERE.parents[1] / "bin/cte-explain"))
    parser.add_argument("--memory", type=Path, help="a file of verdicts by text, so that a rerun does only what changed")
    parser.add_argument("--seconds", type=float, default=float("inf"), help="start no query after this long")
    options = parser.parse_args()
    deadline = time.monotonic() + options.seconds
    memory = json.loads(options.memory.read_text()) if options.memory and options.memory.exists() else {}
    total, runner = Counter(), None
    with tempfile.TemporaryDirectory() as scratch:
        for number, suite in enumerate(options.suites):
            count, edited = edited_queries(suite, Path(scratch, str(number)), options.command, options.spark)
            schema = suite / "schema.sql" if (suite / "schema.sql").exists() else None
            counts = Counter(queries=count, edited=len(edited))
            for name, before, after in edited:
                key = memory_key(options.spark, schema, before, after)
                if key not in memory and time.monotonic() < deadline:
                    runner = runner or Runner(str(Path(scratch, "warehouse")))
                    runner.use_schema(schema)
                    memory[key] = judge(runner, before, after)
                    if options.memory:
                        options.memory.write_text(json.dumps(memory))
                verdict, detail = memory.get(key, ("not run", ""))
                counts[verdict] += 1
                if verdict not in ("same rows", "not run"):
                    print(f"  {suite / name}: {verdict}{detail and ': '}{detail}", flush=True)
            print(f"{suite}: " + ", ".join(f"{n} {what}" for what, n in counts.items()), flush=True)
            total += counts
    print("In all: " + ", ".join(f"{n} {what}" for what, n in total.items()))
    return 1 if any(total[verdict] for verdict in BAD) else 2 if total["not run"] else 0


if __name__ == "__main__":
    sys.exit(main())
