"""A local Spark that plans SQL files over tables that have a stated size and no data."""

import re

from py4j.protocol import Py4JJavaError
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession
from pyspark.sql.functions import udf, udtf

from hooks import install_hooks
from statements import python_function, statements, without_options

SETTINGS = {
    "spark.master": "local[1]",
    "spark.ui.enabled": "false",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.extraJavaOptions": "-Xss16m",
    "spark.log.level": "OFF",
    "spark.default.parallelism": "8",
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.debug.maxToStringFields": "100000",
    "spark.sql.maxMetadataStringLength": "100000",
    # Keeps a table's declared size when partitions are pruned: the tables here hold no files.
    "spark.sql.hive.manageFilesourcePartitions": "false",
}
# For these commands Spark's EXPLAIN shows no physical operators, so the query inside is explained instead.
INNER_QUERY = {
    "CreateTableAsSelect": "query",
    "ReplaceTableAsSelect": "query",
    "CreateView": "query",
    "CreateViewCommand": "plan",
}
UNKNOWN_SIZE = str(2**63 - 1)


def register_python_function(session, name, returns, traits):
    """Declares a function whose body never runs."""
    stated = re.search(r"(NOT\s+)?DETERMINISTIC", traits, re.I)
    columns = re.fullmatch(r"TABLE\s*\((.*)\)", returns, re.I | re.S)
    if columns:
        table = udtf(type(name, (), {"eval": lambda self, *args, **named: None}), returnType=columns.group(1))
        session.udtf.register(name, table.asDeterministic() if stated and not stated.group(1) else table)
    else:
        scalar = udf(lambda *args: None, returns)
        session.udf.register(name, scalar.asNondeterministic() if stated and stated.group(1) else scalar)


class Oracle:
    def __init__(self, warehouse, settings=None):
        conf = SparkConf().setAll([*{**SETTINGS, **(settings or {})}.items(), ("spark.sql.warehouse.dir", warehouse)])
        SparkContext._ensure_initialized(conf=conf)
        self.jvm = SparkContext._jvm
        self.state = install_hooks(self.jvm)
        self.root = SparkSession.builder.config(conf=conf).getOrCreate()
        self.catalog = self.root._jsparkSession.sharedState().externalCatalog()
        self.warehouse = warehouse
        self.schema, self.schema_tables = None, set()

    def tables(self):
        def items(seq):
            return [seq.apply(i) for i in range(seq.size())]

        return {(db, name) for db in items(self.catalog.listDatabases()) for name in items(self.catalog.listTables(db))}

    def drop_tables(self, keep):
        for db, name in self.tables() - keep:
            self.catalog.dropTable(db, name, True, False)

    def declare_sizes(self, skip):
        for db, name in self.tables() - skip:
            size = self.catalog.getTable(db, name).properties().get("spark.sql.statistics.totalSize")
            statistics = self.state.statistics(size.get() if size.isDefined() else UNKNOWN_SIZE)
            self.catalog.alterTableStats(db, name, statistics)

    def parsable(self, sql):
        sql, inline = without_options(sql)
        for name, forced in inline.items():
            self.state.inline.put(name, forced)
        return sql

    def run(self, session, sql):
        function = python_function(sql)
        if function:
            register_python_function(session, *function)
        else:
            session.sql(self.parsable(sql))

    def use_schema(self, schema):
        if schema != self.schema:
            self.drop_tables(set())
            for sql in statements(schema.read_text("utf-8-sig")) if schema else []:
                self.run(self.root, sql)
            self.declare_sizes(set())
            self.schema, self.schema_tables = schema, self.tables()

    def plan_text(self, session, query, mode, trace):
        self.state.tracing.set(trace)
        self.state.decisions.clear()
        execution, state = self.jvm.org.apache.spark.sql.execution, session._jsparkSession.sessionState()
        parsed = state.sqlParser().parsePlan(self.parsable(query))
        inner = INNER_QUERY.get(parsed.nodeName())
        plan = state.executePlan(getattr(parsed, inner)() if inner else parsed, execution.CommandExecutionMode.SKIP())
        plan.executedPlan()
        text = plan.explainString(execution.ExplainMode.fromString(mode))
        text = self.state.trace.toString() + text
        if mode != "simple" or not len(self.state.decisions):
            return text
        decisions = "\n".join(self.state.decisions.values())
        return f"{text.rstrip()}\n\n== InlineCTE: decision, references, name ==\n{decisions}"

    def explain(self, path, schema, mode, conf, trace=False):
        """The plan of the file's last statement, or `ERROR CONDITION` and the first line of the message."""
        self.use_schema(schema)
        self.state.inline.clear()
        session = self.root.newSession()
        package = self.jvm.org.apache.spark.sql
        # Spark 4 moved the class.
        (package if self.root.version < "4" else package.classic).SparkSession.setActiveSession(session._jsparkSession)
        try:
            for key, value in conf.items():
                session.conf.set(key, value)
            *setup, query = statements(path.read_text("utf-8-sig")) or [""]
            for sql in setup:
                self.run(session, sql)
                self.declare_sizes(self.schema_tables)
            text = self.plan_text(session, query, mode, trace)
        except PySparkException as error:
            condition = error.getCondition() if hasattr(error, "getCondition") else error.getErrorClass()
            text = f"ERROR {condition}\n{str(error).strip().splitlines()[0]}"
        except Py4JJavaError as error:
            message = error.java_exception.toString().splitlines()[0]
            condition = re.search(r"\[([A-Z_.]+)\]", message)
            text = f"ERROR {condition.group(1) if condition else 'INTERNAL_ERROR'}\n{message}"
        finally:
            self.state.tracing.set(False)
            self.state.trace.setLength(0)
            self.drop_tables(self.schema_tables)
        return text.replace(self.warehouse, "/warehouse").rstrip() + "\n"
