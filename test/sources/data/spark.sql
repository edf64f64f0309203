CREATE TABLE keys (
  id int,
  a bigint,
  b double,
  c string,
  d string,
  e timestamp,
  f string,
  g decimal(23,0)
) USING parquet PARTITIONED BY (a, b, c, d, e, f, g) TBLPROPERTIES ('spark.sql.statistics.totalSize' = '896');
CREATE TABLE orders (
  id bigint,
  priority tinyint,
  total decimal(3,2),
  state string,
  placed timestamp,
  due timestamp_ntz,
  lead_time interval day,
  weights array<double>,
  extras map<string,int>,
  address struct<town:string,floors:array<int>>
) USING parquet TBLPROPERTIES ('spark.sql.statistics.totalSize' = '3596');
CREATE TABLE visits (
  id bigint,
  page string,
  day date,
  hour int
) USING parquet PARTITIONED BY (day, hour) TBLPROPERTIES ('spark.sql.statistics.totalSize' = '1416');
