import { readdirSync, readFileSync } from 'node:fs';
import { TABLES } from '../../src/functions/builtin/tables.js';
import { databricksTable } from '../../src/functions/databricks/functions.js';
import { builtInFunction } from '../../src/functions/registry.js';
import { CALLABLE_NAMES, ROW_NAMES } from '../../src/ir/function-names.js';

const rows = Object.assign({}, ...TABLES.map((table) => table()));

test('no spelling is in two rows, so the order in which tables are built decides nothing', () => {
  const spellings = [...TABLES, databricksTable]
    .flatMap((table) => Object.entries(table()))
    .flatMap(([name, { aliases = [], synonyms = [] }]) => [name, ...aliases, ...synonyms]);
  expect(spellings.filter((name, index) => spellings.indexOf(name) < index)).toEqual([]);
});

test('each name that rules match belongs to a row whose calls keep it', () => {
  expect(ROW_NAMES.filter((name) => !['scalar', 'aggregate'].includes(rows[name]?.kind))).toEqual([]);
});

test('each name that rules only call can be resolved', () => {
  expect(CALLABLE_NAMES.filter((name) => !rows[name] && !builtInFunction(name))).toEqual([]);
});

test('a row that is not internal has a name that SQL can reach', () => {
  expect(Object.keys(rows).filter((name) => !rows[name].internal && !builtInFunction(name))).toEqual([]);
  expect(Object.keys(rows).filter((name) => !rows[name].internal && name !== name.toLowerCase())).toEqual([]);
});

test('no rule compares the name of a function with a string that the compiler does not check', () => {
  const files = ['ir', 'analyzer', 'optimizer', 'physical', 'explain', 'report'].flatMap((layer) =>
    readdirSync(`src/${layer}`, { recursive: true })
      .filter((name) => name.endsWith('.ts'))
      .map((name) => `src/${layer}/${name}`),
  );
  const unchecked = /fn\.name(?: [!=]== '|\.(?:starts|ends)With)|\.(?:has|test|exec)\([\w.]*fn\.name\)/;
  expect(files.filter((file) => unchecked.test(readFileSync(file, 'utf8')))).toEqual([]);
});
