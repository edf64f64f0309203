"""Other planners on the same SQL.

peers.py prepare JOB FILE...   translates the tables and queries of the files, which is not timed
peers.py duckdb JOB            DuckDB's EXPLAIN of each query
peers.py sqlglot JOB           sqlglot's optimizer on each query
"""

import json
import sys
from pathlib import Path


def prepare(job, *files):
    import sqlglot
    from sqlglot import exp

    tables, ddl, queries = {}, [], []
    for file in files:
        for statement in sqlglot.parse(Path(file).read_text(), "spark"):
            if isinstance(statement, exp.Create):
                columns = statement.find_all(exp.ColumnDef)
                tables[statement.find(exp.Table).name] = {column.name: column.kind.sql("spark") for column in columns}
                ddl.append(f"CREATE TABLE {statement.this.sql('duckdb')}")
            elif isinstance(statement, exp.Query):
                queries.append({"spark": statement.sql("spark"), "duckdb": statement.sql("duckdb")})
    Path(job).write_text(json.dumps({"tables": tables, "ddl": ddl, "queries": queries}))


def duckdb_planner(job):
    import duckdb

    connection = duckdb.connect()
    connection.execute(";".join(job["ddl"]))
    return lambda query: connection.execute(f"EXPLAIN {query['duckdb']}").fetchall()


def sqlglot_planner(job):
    from sqlglot.optimizer import optimize

    return lambda query: optimize(query["spark"], job["tables"], dialect="spark")


def main(verb, path, *files):
    if verb == "prepare":
        return prepare(path, *files)
    job = json.loads(Path(path).read_text())
    plan = {"duckdb": duckdb_planner, "sqlglot": sqlglot_planner}[verb](job)
    for query in job["queries"]:
        try:
            plan(query)
        except Exception as error:
            # A query that a peer refuses counts in its favour.
            print(type(error).__name__, file=sys.stderr)


main(*sys.argv[1:])
