"""Rewrites the Parquet, checkpoint and StructType fixtures beside this file. Needs pyspark and pyarrow.

Each folder of tables gets a .sql file with the equivalent DDL, from what Spark itself reads back.
"""

import datetime
import decimal
import shutil
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import SparkSession
from pyspark.sql.types import StructType

HERE = Path(__file__).resolve().parent


def fresh(name):
    shutil.rmtree(HERE / name, ignore_errors=True)
    (HERE / name).mkdir()
    return HERE / name


def ddl(name, schema, partitions=(), size=None):
    columns = ",\n".join(f"  {field.name} {field.dataType.simpleString()}" for field in schema)
    layout = f" PARTITIONED BY ({', '.join(partitions)})" if partitions else ""
    properties = f" TBLPROPERTIES ('spark.sql.statistics.totalSize' = '{size}')" if size else ""
    return f"CREATE TABLE {name} (\n{columns}\n) USING parquet{layout}{properties};\n"


def read_back(spark, path):
    frame = spark.read.parquet(str(path))
    relation = frame._jdf.queryExecution().analyzed().relation()
    return ddl(path.stem, frame.schema, list(relation.partitionSchema().fieldNames()), relation.sizeInBytes())


def write_with_spark(spark, orders):
    root = fresh("spark")
    orders.write.parquet(str(root / "orders"))
    visits = "SELECT 1L AS id, 'home' AS page, * FROM VALUES (DATE '2024-01-01', 7), (NULL, 8) AS v(day, hour)"
    spark.sql(visits).write.partitionBy("day", "hour").parquet(str(root / "visits"))
    keys = """SELECT 1 AS id, * FROM VALUES
        ('1', '1', '5000000000', '1', '2024-01-01', '2024-02-30', '1'),
        ('5000000000', '1.5', '1.5', 'a/b', '2024-01-01 10:00:00', '2024-02-01', '99999999999999999999999')
        AS v(a, b, c, d, e, f, g)"""
    spark.sql(keys).write.partitionBy(*"abcdefg").parquet(str(root / "keys"))
    for checksum in root.rglob(".*.crc"):
        checksum.unlink()
    for piece in list(root.rglob("part-*")):
        piece.rename(piece.with_name("part-0.parquet"))
    return "".join(read_back(spark, path) for path in sorted(root.iterdir()))


def write_with_arrow(spark):
    root = fresh("arrow")
    numbers = {f"n_{kind}": pa.array([1], kind) for kind in ("int8", "int16", "uint8", "uint16", "uint32", "uint64")}
    others = {
        "ratio": pa.array([1.0], pa.float32()),
        "price": pa.array([decimal.Decimal("1.50")], pa.decimal128(20, 2)),
        "raw": [b"x"],
        "day": [datetime.date(2024, 1, 1)],
        "local": pa.array([0], pa.timestamp("us")),
        "instant": pa.array([0], pa.timestamp("ms", "UTC")),
    }
    nested = {
        "tags": [["a"]],
        "stops": [[{"label": "a", "waits": [1]}]],
        "extras": pa.array([[("k", True)]], pa.map_(pa.string(), pa.bool_())),
    }
    for name, columns in (("readings", numbers | others), ("routes", nested)):
        pq.write_table(pa.table(columns), root / f"{name}.parquet", store_schema=False)
    return "".join(read_back(spark, path) for path in sorted(root.iterdir()))


def write_checkpoints(spark):
    """Checkpoints in the layout of Delta's protocol: a whole one, and one in two parts."""
    root = fresh("checkpoints")
    layout = """add STRUCT<path: STRING, partitionValues: MAP<STRING, STRING>, size: BIGINT, dataChange: BOOLEAN>,
        remove STRUCT<path: STRING, dataChange: BOOLEAN>,
        metaData STRUCT<id: STRING, schemaString: STRING, partitionColumns: ARRAY<STRING>>,
        protocol STRUCT<minReaderVersion: INT, minWriterVersion: INT>"""
    schema = StructType.fromDDL("region STRING, id BIGINT").json()
    head = [{"protocol": (1, 2)}, {"metaData": ("1", schema, ["region"])}, {"remove": ("old", False)}]
    adds = [{"add": (path, {"region": "north"}, size, False)} for path, size in (("a", 100), ("b", 20))]
    for name, actions in (("whole", head + adds), ("head", head), ("adds", adds)):
        spark.createDataFrame(actions, layout).coalesce(1).write.parquet(str(root / name))
        next((root / name).glob("part-*")).rename(root / f"{name}.parquet")
        shutil.rmtree(root / name)


def main():
    builder = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false")
    spark = builder.config("spark.driver.bindAddress", "127.0.0.1").getOrCreate()
    orders = spark.sql(
        """SELECT 1L AS id, 2Y AS priority, 9.99 AS total, 'new' AS state, TIMESTAMP '2024-01-01' AS placed,
        TIMESTAMP_NTZ '2024-01-01' AS due, INTERVAL '1' DAY AS lead_time, array(1.5D) AS weights,
        map('k', 1) AS extras, named_struct('town', 'Oslo', 'floors', array(1)) AS address"""
    )
    (HERE / "spark.sql").write_text(write_with_spark(spark, orders))
    (HERE / "arrow.sql").write_text(write_with_arrow(spark))
    write_checkpoints(spark)
    (fresh("struct") / "orders.json").write_text(orders.schema.json() + "\n")
    (HERE / "struct.sql").write_text(ddl("orders", orders.schema))


if __name__ == "__main__":
    main()
