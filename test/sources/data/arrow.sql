CREATE TABLE readings (
  n_int8 tinyint,
  n_int16 smallint,
  n_uint8 smallint,
  n_uint16 int,
  n_uint32 bigint,
  n_uint64 decimal(20,0),
  ratio float,
  price decimal(20,2),
  raw binary,
  day date,
  local timestamp_ntz,
  instant timestamp
) USING parquet TBLPROPERTIES ('spark.sql.statistics.totalSize' = '2402');
CREATE TABLE routes (
  tags array<string>,
  stops array<struct<label:string,waits:array<bigint>>>,
  extras map<string,boolean>
) USING parquet TBLPROPERTIES ('spark.sql.statistics.totalSize' = '1176');
