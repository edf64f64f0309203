// Statements that are large in one way each. The tests check that they plan, and the benchmark how their cost grows.
export const many = (count, make, separator = ', ') =>
  Array.from({ length: count }, (_, index) => make(index)).join(separator);

const TABLE = 'CREATE TABLE t (k INT, v BIGINT, s STRING) USING parquet;\n';
const chain = (count, step) =>
  `${TABLE}WITH c0 AS (SELECT k, v FROM t),\n${many(count, (i) => `c${i + 1} AS (${step(`c${i}`, i)})`, ',\n')}\nSELECT * FROM c${count}`;
const nested = (count, before, core, after) => before.repeat(count) + core + after.repeat(count);

/** `size` is the one that must plan; those that `grow` are also timed at a tenth of it. */
export const LARGE_INPUTS = [
  { name: 'chained CTEs', size: 1000, grows: true, sql: (n) => chain(n, (last) => `SELECT k, v FROM ${last}`) },
  {
    name: 'chained CTEs with filters',
    size: 1000,
    grows: true,
    sql: (n) => chain(n, (last, i) => `SELECT k, v FROM ${last} WHERE k <> ${i}`),
  },
  {
    name: 'chained CTEs with sums',
    size: 1000,
    grows: true,
    sql: (n) => chain(n, (last, i) => `SELECT k, v + ${i} AS v FROM ${last}`),
  },
  {
    name: 'CTEs that use a column twice',
    size: 50,
    sql: (n) => chain(n, (last) => `SELECT k, v + v AS v FROM ${last}`),
  },
  {
    name: 'UNION ALL branches',
    size: 1000,
    grows: true,
    sql: (n) => TABLE + many(n, (i) => `SELECT k, v FROM t WHERE k = ${i}`, '\nUNION ALL '),
  },
  {
    name: 'references to one CTE',
    size: 1000,
    grows: true,
    sql: (n) =>
      `${TABLE}WITH c AS (SELECT k, sum(v) AS v FROM t GROUP BY k)\n${many(n, (i) => `SELECT v FROM c WHERE k = ${i}`, '\nUNION ALL ')}`,
  },
  {
    name: 'columns',
    size: 5000,
    grows: true,
    sql: (n) =>
      `CREATE TABLE w (${many(n, (i) => `c${i} INT`)}) USING parquet;\nWITH c AS (SELECT * FROM w WHERE c0 > 0) SELECT ${many(n, (i) => `c${i} + 1 AS d${i}`)} FROM c`,
  },
  {
    name: 'IN items',
    size: 50_000,
    grows: true,
    sql: (n) => `${TABLE}SELECT * FROM t WHERE k IN (${many(n, (i) => i)})`,
  },
  {
    name: 'ORs',
    size: 10_000,
    grows: true,
    sql: (n) => `${TABLE}SELECT * FROM t WHERE ${many(n, (i) => `k = ${i}`, ' OR ')}`,
  },
  {
    name: 'CASE branches',
    size: 2000,
    grows: true,
    sql: (n) => `${TABLE}SELECT CASE ${many(n, (i) => `WHEN k = ${i} THEN 'v${i}'`, ' ')} END AS label FROM t`,
  },
  {
    name: 'levels of parentheses',
    size: 500,
    sql: (n) => `${TABLE}SELECT ${nested(n, '(', 'k', ' + 1)')} AS x FROM t`,
  },
  {
    name: 'levels of subqueries in FROM',
    size: 500,
    sql: (n) => TABLE + nested(n, 'SELECT k FROM (', 'SELECT k FROM t', ')'),
  },
  {
    name: 'levels of scalar subqueries',
    size: 500,
    sql: (n) => TABLE + nested(n, 'SELECT (', 'SELECT max(k) FROM t', ') AS x'),
  },
  {
    name: 'levels of IN subqueries',
    size: 500,
    sql: (n) => TABLE + nested(n, 'SELECT k FROM t WHERE k IN (', 'SELECT k FROM t', ')'),
  },
  {
    name: 'joined tables',
    size: 100,
    sql: (n) =>
      `${TABLE}SELECT t0.v FROM t t0 ${many(n - 1, (i) => `JOIN t t${i + 1} ON t${i + 1}.k = t${i}.k`, '\n')}`,
  },
];

/** Each CTE reads the one before it twice, so that the plan doubles at every step. */
export const doublingChain = (count) => chain(count, (last) => `SELECT * FROM ${last} UNION ALL SELECT * FROM ${last}`);
