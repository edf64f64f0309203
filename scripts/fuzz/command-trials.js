// Trials that run the whole command on a folder: notebooks, programs, dbt projects, tables on disk, `fix` and `check`.
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runProgram } from '../../src/cli/program.ts';
import { mutateBytes, mutateJson, mutateText } from './mutate.js';

const LAKEHOUSE = 'test/sources/data/lakehouse';
const TABLES = readdirSync(LAKEHOUSE)
  .filter((name) => !name.includes('.'))
  .sort();
const DBT = 'test/dbt/harbour';
const COMMANDS = [[], ['--format', 'json'], ['--format', 'markdown'], ['--format', 'sarif'], ['fix']];

async function errorsOfCommand(args) {
  let text = '';
  const terminal = {
    colour: { out: false, err: false },
    isInteractive: false,
    columns: () => 100,
    input: async () => undefined,
    out() {},
    err: (more) => (text += more),
    progress() {},
    catchInterrupt() {},
    pause: async () => 'open',
  };
  await runProgram([...args, '--no-config', '--jobs', '1'], terminal);
  return [...text.matchAll(/error\[([\w.]+)\]: (.*(?:\n +at .*)*)/g)].map(([, condition, message]) => ({
    condition,
    message,
  }));
}

const prefixed = (prefix, sql) => sql.replace(/^/gm, prefix);
const python = (sql) => `import textwrap
db = dbutils.widgets.get("db")
def load(table, limit=5):
    return spark.sql(f"SELECT * FROM {db}.{table} LIMIT {limit}")
for name in ["a", "b"]:
    load(name).createOrReplaceTempView("v_%s" % name)
spark.conf.set("spark.sql.shuffle.partitions", 8)
query = textwrap.dedent("""${sql}""")
if db:
    spark.sql(query.format(db=db)).show()
`;

/** By file name, the ways in which users wrap SQL. */
const WRAPPERS = {
  'job.py': python,
  'job.scala': (sql) => `object Job {
  def main(args: Array[String]): Unit = {
    val db = args(0)
    spark.sql(s"SELECT * FROM $db.t").createOrReplaceTempView("v")
    spark.sql("""${prefixed('      |', sql).trimStart()}""".stripMargin)
  }
}`,
  'book.py': (sql) =>
    `# Databricks notebook source\n# MAGIC %run ./book\n\n# COMMAND ----------\n\n${prefixed('# MAGIC ', `%sql\n${sql}`)}\n`,
  'book.sql': (sql) =>
    `-- Databricks notebook source\n-- MAGIC %md # Title\n\n-- COMMAND ----------\n\n-- cte-explain: ignore unused\n${sql}\n`,
  'book.ipynb': (sql) =>
    JSON.stringify({
      nbformat: 4,
      metadata: { kernelspec: { language: 'python' } },
      cells: [`%%sql\n${sql}`, python(sql)].map((code) => ({ cell_type: 'code', source: code.split(/(?<=\n)/) })),
    }),
};

function mutated(name, bytes, random) {
  if (/\.(avro|parquet)$/.test(name)) return mutateBytes(bytes, random);
  const text = bytes.toString();
  if (!/\.(json|ipynb)$/.test(name) || random.chance(0.2)) return mutateText(text, random);
  // A Delta log has one document on each line.
  const documents = name.includes('_delta_log') ? text.trim().split('\n') : [text];
  const index = random.between(0, documents.length - 1);
  return documents.with(index, JSON.stringify(mutateJson(JSON.parse(documents[index]), random))).join('\n');
}

function emptied(folder) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
}

export function programTrial(random, parent, sql) {
  const folder = join(parent, 'project');
  const name = random.pick(Object.keys(WRAPPERS));
  const input = mutated(name, WRAPPERS[name](sql), random);
  const command = random.pick(COMMANDS);
  const run = () => {
    emptied(folder);
    writeFileSync(join(folder, name), input);
    return errorsOfCommand([...command, folder]);
  };
  return { input: `${command.join(' ')} ${name}\n${input}`, run };
}

/** A copy of `original` with one file changed, which `argumentsFor` gives to the command. */
function copyTrial(random, folder, original, isRead, argumentsFor) {
  const names = readdirSync(original, { recursive: true }).filter(
    (name) => isRead(name) && statSync(join(original, name)).isFile(),
  );
  const name = random.pick(names.sort());
  const changed = mutated(name, readFileSync(join(original, name)), random);
  const args = argumentsFor(folder);
  const run = () => {
    emptied(folder);
    cpSync(original, folder, { recursive: true });
    writeFileSync(join(folder, name), changed);
    return errorsOfCommand(args);
  };
  return {
    input: Buffer.concat([`${args.join(' ')} ${join(original, name)}\n`, changed].map((part) => Buffer.from(part))),
    run,
  };
}

export function dbtTrial(random, parent) {
  const read = random.pick([/manifest\.json$/, /catalog\.json$/, /dbt_project\.yml$/, /\.sql$/]);
  const command = random.pick([...COMMANDS, ['check', '--golden', join(parent, 'golden')]]);
  const argumentsFor = (folder) => [...command, folder];
  return copyTrial(random, join(parent, 'project'), DBT, (name) => read.test(name), argumentsFor);
}

export function tableTrial(random, parent) {
  const table = join(LAKEHOUSE, random.pick(TABLES));
  const argumentsFor = (folder) => ['--schema', folder, '-e', 'SELECT count(*) FROM t a JOIN t b WHERE a.id > 1'];
  return copyTrial(random, join(parent, 't'), table, () => true, argumentsFor);
}

export function fixTrial(sql, ddl, parent) {
  const folder = join(parent, 'project');
  const run = () => {
    emptied(folder);
    writeFileSync(join(folder, 'schema.sql'), ddl);
    writeFileSync(join(folder, 'query.sql'), sql);
    return errorsOfCommand(['fix', '--schema', join(folder, 'schema.sql'), join(folder, 'query.sql')]);
  };
  return { input: `${ddl};\n${sql}`, run };
}
