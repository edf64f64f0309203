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
) USING parquet;
