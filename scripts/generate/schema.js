// The tables that generated queries read: a taxi service, with sizes on both sides of each planner threshold.

const SQL_TYPES = {
  short: 'SMALLINT',
  int: 'INT',
  long: 'BIGINT',
  decimal: 'DECIMAL(10,2)',
  double: 'DOUBLE',
  string: 'STRING',
  boolean: 'BOOLEAN',
  date: 'DATE',
  timestamp: 'TIMESTAMP',
  words: 'ARRAY<STRING>',
  numbers: 'ARRAY<INT>',
  place: 'STRUCT<town: STRING, floor: INT, spot: STRUCT<lat: DOUBLE, lon: DOUBLE>>',
  stops: 'ARRAY<STRUCT<label: STRING, wait: INT>>',
  map: 'MAP<STRING, STRING>',
};

/** Rarer types, each with the type in whose place it can stand. */
const STAND_INS = {
  TINYINT: 'short',
  FLOAT: 'double',
  'DECIMAL(38,18)': 'decimal',
  'DECIMAL(5,0)': 'decimal',
  'CHAR(8)': 'string',
  'VARCHAR(20)': 'string',
  TIMESTAMP_NTZ: 'timestamp',
};

const [KB, MB, GB] = [2 ** 10, 2 ** 20, 2 ** 30];

function table(name, size, layout, columns) {
  return {
    name,
    size,
    layout,
    columns: Object.entries(columns).map(([column, declared]) => ({
      name: column,
      type: STAND_INS[declared] ?? declared,
      sqlType: SQL_TYPES[declared] ?? declared,
      // Columns with the same key are likely to be joined.
      key: /_id$|^day$|^city$/.test(column) ? column : undefined,
    })),
  };
}

export const TABLES = [
  table('trips', 200 * GB, 'parquet PARTITIONED BY (day)', {
    trip_id: 'long',
    rider_id: 'long',
    driver_id: 'int',
    zone_id: 'int',
    fare: 'decimal',
    km: 'double',
    status: 'string',
    started: 'timestamp',
    day: 'date',
  }),
  table('payments', 30 * GB, 'parquet', {
    trip_id: 'long',
    rider_id: 'long',
    driver_id: 'int',
    amount: 'decimal',
    method: 'string',
    settled: 'boolean',
    day: 'date',
  }),
  table('riders', 2 * GB, 'parquet', {
    rider_id: 'long',
    zone_id: 'int',
    name: 'string',
    age: 'short',
    joined: 'date',
    home: 'place',
    tags: 'words',
  }),
  table('drivers', 8 * MB, 'parquet', {
    driver_id: 'int',
    zone_id: 'int',
    name: 'string',
    score: 'double',
    active: 'boolean',
    shifts: 'numbers',
  }),
  table('zones', 20 * KB, 'parquet', { zone_id: 'int', parent: 'int', city: 'string', toll: 'decimal' }),
  table('calendar', 100 * KB, 'parquet', { day: 'date', week: 'int', season: 'string', holiday: 'boolean' }),
  table('pings', undefined, 'parquet PARTITIONED BY (day, zone_id)', {
    trip_id: 'long',
    kind: 'string',
    seen: 'timestamp',
    route: 'stops',
    extras: 'map',
    day: 'date',
    zone_id: 'int',
  }),
  table('wallets', 500 * MB, 'parquet CLUSTERED BY (rider_id) SORTED BY (rider_id) INTO 8 BUCKETS', {
    rider_id: 'long',
    balance: 'decimal',
    currency: 'string',
    points: 'int',
  }),
  table('ratings', 12 * GB, 'orc CLUSTERED BY (rider_id) INTO 8 BUCKETS', {
    rider_id: 'long',
    driver_id: 'int',
    stars: 'int',
    remark: 'string',
    day: 'date',
  }),
  table('promos', 1 * MB, 'csv', { code: 'string', zone_id: 'int', rate: 'double', day: 'date' }),
  table('cars', 5 * MB, 'parquet PARTITIONED BY (city)', {
    driver_id: 'int',
    seats: 'TINYINT',
    litres: 'FLOAT',
    price: 'DECIMAL(38,18)',
    weight: 'DECIMAL(5,0)',
    plate: 'CHAR(8)',
    model: 'VARCHAR(20)',
    serviced: 'TIMESTAMP_NTZ',
    city: 'string',
  }),
  table('tickets', 30 * MB, 'json', { trip_id: 'long', topic: 'string', minutes: 'int', origin: 'place' }),
];

export function schemaSql() {
  const statements = TABLES.map(({ name, size, layout, columns }) => {
    const list = columns.map((column) => `  ${column.name} ${column.sqlType}`).join(',\n');
    const properties = size ? `\nTBLPROPERTIES ('spark.sql.statistics.totalSize' = '${size}')` : '';
    return `CREATE TABLE ${name} (\n${list}\n) USING ${layout}${properties};\n`;
  });
  return statements.join('\n');
}
