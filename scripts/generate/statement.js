// A whole file: settings, functions and views, then a query or a write.

import { comparison } from './comparison.js';
import { Context } from './context.js';
import { query } from './query.js';
import { maySharePruning } from './shared-pruning.js';

const SETTINGS = [
  'spark.sql.autoBroadcastJoinThreshold = -1',
  'spark.sql.autoBroadcastJoinThreshold = 1g',
  'spark.sql.join.preferSortMergeJoin = false',
  'spark.sql.ansi.enabled = false',
  'spark.sql.ansi.enabled = false',
  'spark.sql.shuffle.partitions = 8',
  'spark.sql.exchange.reuse = false',
  'spark.sql.optimizer.dynamicPartitionPruning.reuseBroadcastOnly = false',
  'spark.sql.codegen.wholeStage = false',
  'spark.sql.constraintPropagation.enabled = false',
];

const FUNCTIONS = [
  {
    type: 'int',
    form: 'py_length({string})',
    ddl: 'py_length(s STRING) RETURNS INT LANGUAGE PYTHON AS $$ return len(s) $$',
  },
  {
    type: 'long',
    form: 'py_twice({long})',
    ddl: 'py_twice(n BIGINT) RETURNS BIGINT LANGUAGE PYTHON AS $$ return 2 * n $$',
  },
  { type: 'int', form: 'next_up({int})', ddl: 'next_up(n INT) RETURNS INT RETURN n + 1' },
];

/** Later queries read the view as they would a CTE. */
function view(context) {
  const name = context.fresh('view');
  const { sql, columns } = context.sparingly(() => query(context, { top: true }));
  context.ctes = [...context.ctes, { name, columns, uses: 0 }];
  context.definitions.push({ name, sql, option: 'NOT MATERIALIZED ' });
  return `CREATE TEMPORARY VIEW ${name} AS\n${sql}`;
}

function mainStatement(context) {
  const insert = (target, types) => () => `INSERT ${target}\n${query(context, { top: true, types }).sql}`;
  const make = context.random.weighted([
    [50, () => query(context, { top: true, isMain: true }).sql],
    [12, () => comparison(context)],
    [1, () => `CREATE TABLE summary USING parquet AS\n${query(context, { top: true }).sql}`],
    [
      1,
      insert("INTO cars PARTITION (city = 'Oslo')", [
        'int',
        'short',
        'double',
        'decimal',
        'int',
        'string',
        'string',
        'timestamp',
      ]),
    ],
    [1, insert('INTO zones', ['int', 'long', 'string', 'decimal'])],
    [1, insert('INTO wallets', ['long', 'decimal', 'string', 'int'])],
    [1, insert('INTO trips', ['long', 'long', 'int', 'int', 'decimal', 'double', 'string', 'timestamp', 'date'])],
  ]);
  return make();
}

/** The text of one random file. */
export function statement(random) {
  const context = new Context(random, random.pick([0, 1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 9]), query);
  const statements = random.chance(0.12) ? [`SET ${random.pick(SETTINGS)}`] : [];
  if (random.chance(0.08)) context.functions = random.sample(FUNCTIONS, random.between(1, 2));
  statements.push(...context.functions.map(({ ddl }) => `CREATE TEMPORARY FUNCTION ${ddl}`));
  if (context.affords(0.05)) statements.push(view(context));
  statements.push(mainStatement(context));
  if (maySharePruning(context.definitions, statements.join('\n'))) {
    statements.unshift('SET spark.sql.optimizer.dynamicPartitionPruning.enabled = false');
  }
  return statements.map((sql) => `${sql};\n`).join('');
}
