-- The tables that the project's sources name. They hold no rows, and have the size that they state.
CREATE DATABASE raw;
CREATE TABLE raw.landings (id BIGINT, boat BIGINT, port INT, species STRING, kilos DOUBLE, cents BIGINT, landed_on DATE)
USING parquet TBLPROPERTIES ('spark.sql.statistics.totalSize' = '40000000000');
CREATE TABLE raw.boats (id BIGINT, name STRING, home_port INT, changed_at TIMESTAMP)
USING parquet TBLPROPERTIES ('spark.sql.statistics.totalSize' = '2000000');
CREATE TABLE raw.pings (boat BIGINT, sent_at TIMESTAMP, fix STRUCT<lat: DOUBLE, lon: DOUBLE>, alarms ARRAY<STRING>, gauges MAP<STRING, DOUBLE>)
USING parquet TBLPROPERTIES ('spark.sql.statistics.totalSize' = '300000000000');
