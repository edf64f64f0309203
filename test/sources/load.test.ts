import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadSchemaPath } from '../../src/sources/load.js';
import { typeText } from '../../src/types/type-text.js';
import { folderWith } from '../support/folder.js';
import { catalogNode, DATA, deltaLog, deltaMetadata, structJson } from './artifacts.js';

const fixture = (name) => readFileSync(join(DATA, name));
const tablesIn = async (files) => (await loadSchemaPath(folderWith(files))).tables;
const columnsOf = (table) => table.columns.map(({ name, type }) => `${name} ${typeText(type)}`).join(', ');
const namesOf = (tables) => tables.map((table) => table.name.slice(1).join('.'));

describe('a dbt catalog', () => {
  const load = (nodes) => tablesIn({ 'catalog.json': { nodes, sources: {} } });

  test('states what it assumes of types that it does not spell out', async () => {
    const [table] = await load({ a: catalogNode('shop', 'a', { id: 'long', tags: 'array', shape: 'hyperloglog' }) });
    expect(columnsOf(table)).toBe('id bigint, tags array<string>, shape string');
    expect(table.assumptions).toEqual([expect.stringContaining('tags (array) and shape (hyperloglog) in shop.a')]);
    expect(table.sizeInBytes).toBeUndefined();
  });

  test('keeps a Databricks catalog name, and leaves out relations without columns', async () => {
    const node = catalogNode('shop', 'a', { id: 'int' });
    const tables = await load({
      a: { ...node, metadata: { ...node.metadata, database: 'Main' } },
      b: catalogNode('shop', 'b', {}),
    });
    expect(tables.map((table) => table.name)).toEqual([['main', 'shop', 'a']]);
  });
});

test('StructType JSON carries collations, VARCHAR and user-defined types', async () => {
  const fields = [
    {
      name: 'a',
      type: { type: 'array', elementType: 'string' },
      metadata: { __COLLATIONS: { 'a.element': 'spark.UTF8_LCASE' } },
    },
    { name: 'b', type: 'string', metadata: { __CHAR_VARCHAR_TYPE_STRING: 'varchar(5)' } },
    { name: '__proto__', type: { type: 'udt', sqlType: 'double' } },
  ];
  const tables = await tablesIn({
    'shop.t.schema.json': { type: 'struct', fields },
    'package.json': {},
    'events.json': '{}\n{}',
  });
  expect(namesOf(tables)).toEqual(['shop.t']);
  expect(columnsOf(tables[0])).toBe('a array<string collate UTF8_LCASE>, b varchar(5), __proto__ double');
});

describe('Parquet files', () => {
  const [routes, readings] = [fixture('arrow/routes.parquet'), fixture('arrow/readings.parquet')];

  test('with the same columns are one table, and otherwise one each', async () => {
    const tables = await tablesIn({
      'mixed/a.parquet': routes,
      'mixed/b.parquet': readings,
      'shop.db/months/jan.parquet': routes,
      'shop.db/months/feb.parquet': routes,
      'shop.db/months/_temporary/part-0.parquet': routes,
    });
    expect(namesOf(tables)).toEqual(['default.a', 'default.b', 'shop.months']);
    expect(tables[2].sizeInBytes).toBe(BigInt(2 * routes.length));
  });

  test('must agree on their partition columns', async () => {
    await expect(tablesIn({ 't/a=1/x.parquet': routes, 't/b=1/x.parquet': routes })).rejects.toThrow(/\(a\).*\(b\)/);
  });
});

describe('a Delta log', () => {
  const add = (path, size) => ({ add: { path, size } });
  const remove = (path) => ({ remove: { path } });
  const [whole, head, adds] = ['whole', 'head', 'adds'].map((name) => fixture(`checkpoints/${name}.parquet`));
  const metaData = deltaMetadata({ region: 'string', id: 'long' }, ['region']);
  const part = (number) => `checkpoint.000000000${number}.0000000002.parquet`;

  test.each([
    ['commits', { '0.json': [{ metaData }, add('a', 100), add('b', 20)], '1.json': [remove('b'), add('c', 3)] }, 103n],
    [
      'a new deletion vector',
      { '0.json': [{ metaData }, add('a', 100)], '1.json': [add('a', 100), remove('a')] },
      100n,
    ],
    ['a checkpoint', { '9.json': [add('z', 1)], '10.checkpoint.parquet': whole, '11.json': [remove('b')] }, 100n],
    ['a checkpoint in parts', { [`10.${part(1)}`]: head, [`10.${part(2)}`]: adds }, 120n],
    [
      'an unfinished checkpoint',
      { '10.checkpoint.parquet': whole, '11.json': [add('c', 3)], [`11.${part(1)}`]: head },
      123n,
    ],
    [
      'sidecars',
      { '4.checkpoint.80a083e8.json': [{ metaData }, { sidecar: { path: 's.parquet' } }], '_sidecars/s.parquet': adds },
      120n,
    ],
    ['a checksum', { '7.json': [add('a', 1)], '7.crc': { metadata: metaData, tableSizeBytes: 555 } }, 555n],
    [
      'a stale checksum',
      { '0.json': [{ metaData }], '0.crc': { metadata: metaData, tableSizeBytes: 0 }, '1.json': [add('a', 9)] },
      9n,
    ],
  ])('with %s gives the current size', async (_, files, size) => {
    const [table] = await tablesIn(deltaLog('t', files));
    expect([columnsOf(table), table.partitionColumns, table.sizeInBytes]).toEqual([
      'region string, id bigint',
      ['region'],
      size,
    ]);
  });

  test('with a gap is refused', async () => {
    await expect(tablesIn(deltaLog('t', { '0.json': [{ metaData }], '2.json': [] }))).rejects.toThrow(
      /Commit 1 is missing/,
    );
  });
});

test.each([
  ['t.json', '{"fields": ['],
  ['t.json', 'null'],
  ['t.json', { fields: 3 }],
  ['t.json', { fields: [{ name: 1 }] }],
  ['t.json', structJson({ a: 'no such type' })],
  ['t.json', structJson({ a: { type: 'array' } })],
  ['t.json', structJson({ a: 'long', A: 'long' })],
  ['catalog.json', { nodes: { a: { columns: { id: {} } } } }],
  ['t.parquet', ''],
  ['t.parquet', 'PAR1 not really \x04\0\0\0PAR1'],
])('a malformed %s gives a coded error that names it: %j', async (name, content) => {
  const path = join(folderWith({ [name]: content }), name);
  await expect(loadSchemaPath(path)).rejects.toMatchObject({
    name: 'SqlError',
    message: expect.stringContaining(path),
  });
});

test('a folder with no schema in it is an error', async () => {
  await expect(tablesIn({ 'notes.txt': '' })).rejects.toThrow(/holds no DDL/);
});
