// Spark fails to plan a shared CTE that holds dynamic partition pruning and is read twice. So that such a query is
// valid, it is generated with pruning off. This reads the text alone, and errs towards finding one.
import { NONDETERMINISTIC } from './forms.js';
import { TABLES } from './schema.js';

const RANDOM_CALLS = NONDETERMINISTIC.map(([, call]) => call.slice(0, call.indexOf('(') + 1));
const PARTITIONED = TABLES.filter(({ layout }) => layout.includes('PARTITIONED BY')).map(({ name }) => name);

const mentions = (name, sql) => sql.match(new RegExp(`\\b${name}\\b`, 'g'))?.length ?? 0;
const relations = (sql) => sql.match(/\bt\d+\b(?!\.)/g)?.length ?? 0;

/** `definitions` are the CTEs and views of `script` as `{ name, sql, option }`, each after those that it reads. */
export function maySharePruning(definitions, script) {
  const expanded = [];
  for (const definition of definitions) {
    const read = expanded.filter(({ name }) => mentions(name, definition.sql) > 0);
    const sql = [definition.sql, ...read.map((other) => other.sql)].join('\n');
    const isKept =
      definition.option === 'MATERIALIZED ' || (!definition.option && RANDOM_CALLS.some((call) => sql.includes(call)));
    const mayPrune = relations(sql) > 1 && PARTITIONED.some((table) => mentions(table, sql) > 0);
    const holdsOne = (isKept && mayPrune) || read.some((other) => other.holdsOne);
    expanded.push({ name: definition.name, sql, holdsOne });
  }
  // One mention is the definition itself.
  return expanded.some(({ name, holdsOne }) => holdsOne && mentions(name, script) > 2);
}
