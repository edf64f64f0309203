"""Runs a SQL file on real Spark over seeded tables, and gives all the rows that it returns or writes."""

import json
import logging
import os
import re
import sys
import threading
from pathlib import Path
from urllib.parse import unquote, urlparse

from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql.types import StructType

from oracle import UNKNOWN_SIZE, Oracle
from seeded import write_table
from statements import COMMENTS, python_function, statements

SETTINGS = {
    "spark.sql.adaptive.enabled": "true",
    # The rest only spares work that tiny tables do not need.
    "spark.sql.shuffle.partitions": "2",
    "spark.sql.leafNodeDefaultParallelism": "1",
    "spark.sql.sources.parallelPartitionDiscovery.threshold": "10000",
    "spark.sql.codegen.cache.maxEntries": "2000",
    "spark.sql.ui.explainMode": "simple",
    "spark.sql.maxPlanStringLength": "100",
    "spark.broadcast.compress": "false",
    "spark.shuffle.compress": "false",
    "spark.shuffle.checksum.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
}
MOST_SECONDS = 60
MOST_ROWS = 200_000
WRITTEN = re.compile(
    r"\b(?:INSERT\s+(?:INTO|OVERWRITE)(?:\s+TABLE)?|CREATE\s+(?:OR\s+REPLACE\s+)?TABLE(?:\s+IF\s+NOT\s+EXISTS)?)\s+([\w.]+)",
    re.I,
)
BUCKETS = re.compile(r"CLUSTERED\s+BY\s*\([^)]*\)\s*(?:SORTED\s+BY\s*\([^)]*\)\s*)?INTO\s+\d+\s+BUCKETS", re.I)


def as_json_tables(sql):
    """Files that Python writes are JSON, and in no buckets. Partitions and stated sizes stay."""
    return BUCKETS.sub("", re.sub(r"\bUSING\s+(?:parquet|orc|csv)\b", "USING json", sql, flags=re.I))


def canonical(value):
    """Equal for values that differ only as two runs may: in the last digits of a float, or in a map's order."""
    if isinstance(value, float):
        return f"{value + 0.0:.9g}"
    if isinstance(value, dict):
        return sorted(repr(canonical(entry)) for entry in value.items())
    return [canonical(item) for item in value] if isinstance(value, (list, tuple)) else str(value)


class Failed(Exception):
    pass


class Runner(Oracle):
    def __init__(self, warehouse):
        # Each query runs for a moment only, so the JVM's best compiler costs more than it gains.
        options = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
        os.environ.update(JAVA_TOOL_OPTIONS=options, SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
        logging.disable()
        super().__init__(warehouse, SETTINGS)
        self.layouts = {}

    def run(self, session, sql):
        super().run(session, as_json_tables(sql))

    def use_schema(self, schema):
        if schema != self.schema:
            self.layouts = {}
        super().use_schema(schema)

    def layout(self, table):
        """A table's columns, stated size, partition columns and folder."""
        stored = self.catalog.getTable(*table)
        size = stored.properties().get("spark.sql.statistics.totalSize")
        partitions = [name for name in stored.partitionColumnNames().mkString(",").split(",") if name]
        folder = Path(unquote(urlparse(stored.location().toString()).path))
        # A table may name a location of its own, which is not ours to replace.
        if not folder.is_relative_to(self.warehouse):
            raise Failed("TABLE_OUTSIDE_WAREHOUSE")
        struct = StructType.fromJson(json.loads(stored.schema().json()))
        return struct, int(size.get() if size.isDefined() else UNKNOWN_SIZE), partitions, folder

    def fill(self, table, seeder, backwards):
        if table not in self.layouts or table not in self.schema_tables:
            self.layouts[table] = self.layout(table)
        struct, size, partitions, folder = self.layouts[table]
        rows = seeder.rows(table[1], struct, size)
        write_table(folder, rows[::-1] if backwards else rows, partitions)

    def collect(self, frame):
        rows = frame.collect()
        if len(rows) > MOST_ROWS:
            raise Failed("TOO_MANY_ROWS")
        return sorted(repr(canonical(row)) for row in rows)

    def results(self, session, text, seeder, backwards):
        words = set(re.findall(r"\w+", text.lower()))
        for table in self.schema_tables:
            if table[1] in words:
                self.fill(table, seeder, backwards)
        results, known = [], self.schema_tables
        for sql in statements(text):
            code = sql[COMMENTS.match(sql).end() :]
            if re.search(r"\b(?:LOCATION|DIRECTORY|path)\s*=?\s*'", code, re.I):
                raise Failed("TABLE_OUTSIDE_WAREHOUSE")
            if python_function(sql) or re.match(r"SET\b|EXPLAIN\b", code, re.I):
                self.run(session, sql)
                continue
            frame = session.sql(self.parsable(as_json_tables(sql)))
            results += self.collect(frame)
            if re.match(r"CREATE\s+TABLE\b(?!.*\bSELECT\b)", code, re.I | re.S):
                for table in self.tables() - known:
                    self.fill(table, seeder, backwards)
            else:
                for name in WRITTEN.findall(code):
                    results += self.collect(session.table(name))
            if re.match(r"CREATE\b", code, re.I):
                self.declare_sizes(known)
                known = self.tables()
        return results

    def rows(self, text, seeder, settings=None, backwards=False):
        """Sorted within each statement. Raises Failed with the condition."""
        self.state.inline.clear()
        session = self.root.newSession()
        for key, value in (settings or {}).items():
            session.conf.set(key, value)
        timer = threading.Timer(MOST_SECONDS, self.root.sparkContext.cancelAllJobs)
        timer.start()
        try:
            return self.results(session, text, seeder, backwards)
        except (PySparkException, Py4JJavaError, ValueError, OverflowError) as error:
            condition = re.search(r"\[([A-Z_.]{5,})\]", str(error))
            raise Failed(condition.group(1) if condition else str(error).strip().splitlines()[0][:200]) from None
        finally:
            timer.cancel()
            if re.search(r"\b(?:CREATE|CACHE)\b", text, re.I):
                session.catalog.clearCache()
                self.drop_tables(self.schema_tables)
