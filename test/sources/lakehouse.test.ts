// Tables that Spark, deltalake and pyiceberg wrote; see data/write-lakehouse.py.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import avsc from 'avsc';
import { statisticsText } from '../../src/explain/logical-text.js';
import { loadSchemaPath } from '../../src/sources/load.js';
import { typeText } from '../../src/types/type-text.js';
import { folderWith } from '../support/folder.js';
import { jsonLines, run } from '../support/program.js';
import { DATA, deltaLog, deltaMetadata, structJson } from './artifacts.js';

const LAKEHOUSE = join(DATA, 'lakehouse');
const tableAt = async (path) => (await loadSchemaPath(path)).tables[0];
const tableIn = (files) => tableAt(folderWith(files));
const columnsOf = ({ columns }) =>
  columns.map(({ name, type, nullable }) => `${name} ${typeText(type)}${nullable ? '' : '!'}`).join(', ');
const explained = (schema, ...args) => jsonLines(run(['--format', 'json', '--schema', schema, ...args]).stdout);

describe.each(Object.entries(JSON.parse(readFileSync(join(LAKEHOUSE, 'sizes.json'), 'utf8'))))('%s', (table, sizes) => {
  test("has Spark's size under each filter", () => {
    const filters = Object.keys(sizes);
    const script = filters.map((filter) => `SELECT * FROM ${table} WHERE ${filter}`).join(';');
    const results = explained(join(LAKEHOUSE, table), '--mode', 'cost', '-e', script);
    const isIceberg = table.startsWith('iceberg');
    const shown = isIceberg ? /Relation.*rowCount=(\d+)/ : /Relation.*(Statistics.*)/;
    const text = (size) => (isIceberg ? `${size}` : statisticsText({ sizeInBytes: BigInt(size) }));
    expect(results.map(({ explain }, index) => `${filters[index]}: ${shown.exec(explain)?.[1]}`)).toEqual(
      filters.map((filter) => `${filter}: ${text(sizes[filter])}`),
    );
  });
});

describe('an Iceberg table', () => {
  const folder = join(LAKEHOUSE, 'iceberg_python/metadata');
  const names = readdirSync(folder);
  const versions = names.filter((name) => name.endsWith('.json')).map((name) => readFileSync(join(folder, name)));
  const [empty, newest] = [versions[0], versions.at(-1)];
  const avro = (change = (bytes) => bytes) =>
    Object.fromEntries(
      names
        .filter((name) => name.endsWith('.avro'))
        .map((name) => [`t/metadata/${name}`, change(readFileSync(join(folder, name)), name)]),
    );
  const edited = (fields) => ({ 't/metadata/v1.metadata.json': { ...JSON.parse(empty), ...fields } });

  test.each(['', 'metadata', `metadata/${names.findLast((name) => name.endsWith('.json'))}`])(
    'is sized by its live rows, from the path "%s"',
    async (path) => {
      const table = await tableAt(join(folder, '..', path));
      expect([table.name.at(-1), columnsOf(table)]).toEqual(['iceberg_python', 'id bigint, day date']);
      expect([table.rowCount, table.sizeInBytes]).toEqual([5n, 5n * 12n]);
      expect(table.partitioning).toEqual([{ transform: 'year', column: ['day'] }]);
      expect(`${newest}`).toContain(`"current-snapshot-id":${table.refs.get('main').snapshotId},`);
    },
  );

  test.each([
    ['v9.metadata.json', 'v11.metadata.json', newest],
    ['v9.metadata.json', 'v11.gz.metadata.json', gzipSync(newest)],
    ['v9.metadata.json', 'v11.metadata.json.gz', gzipSync(newest)],
    ['v9.metadata.json', '00000-a.metadata.json', newest],
    ['00002-b.metadata.json', '00002-a.metadata.json', newest],
  ])('takes %s to be older than %s', async (old, name, content) => {
    const files = {
      [`t/metadata/${old}`]: empty,
      [`t/metadata/${name}`]: content,
      't/metadata/version-hint.text': '9',
    };
    const table = await tableIn({ ...files, ...avro() });
    expect([table.rowCount, table.files.files.length]).toEqual([5n, 2]);
    expect(table.assumptions.some((text) => text.includes('several metadata files'))).toBe(old.startsWith('0'));
  });

  test('has its branches and tags, and its latest partition spec', async () => {
    const { refs, partitionColumns } = await tableAt(join(LAKEHOUSE, 'iceberg_changed'));
    const shown = Array.from(refs, ([name, { kind, rowCount }]) => `${kind} ${name} ${rowCount}`);
    expect([shown.sort(), partitionColumns]).toEqual([
      ['branch audit 15', 'branch main 63', 'tag first 15'],
      ['region'],
    ]);
  });

  test('hides its data files', async () => {
    const data = readFileSync(join(DATA, 'arrow/routes.parquet'));
    const { tables } = await loadSchemaPath(folderWith({ ...edited({}), 't/data/00000-0.parquet': data }));
    expect(tables.map(({ name, sizeInBytes }) => [name.at(-1), sizeInBytes])).toEqual([['t', 0n]]);
  });

  test('without its manifests has the rows of its summary', async () => {
    const table = await tableIn({ 't/metadata/v1.metadata.json': newest });
    expect([table.rowCount, table.files]).toEqual([5n, undefined]);
  });

  test('of format version 1 may have one schema and one spec, and a type that is lacking', async () => {
    const field = (id, name, type, required = false) => ({ id, name, type, required });
    const fields = [
      field(1, 'key', 'uuid', true),
      field(2, 'at', { type: 'struct', fields: [field(6, 'local', 'timestamp')] }),
      field(3, 'tags', { type: 'map', key: 'string', value: { type: 'list', element: 'fixed[4]' } }),
      field(4, 'exact', 'timestamp_ns'),
    ];
    const spec = [
      { 'source-id': 6, name: 'a', transform: 'hour' },
      { 'source-id': 4, name: 'b', transform: 'void' },
    ];
    const metadata = { 'format-version': 1, 'last-updated-ms': 1, 'current-snapshot-id': -1, schema: { fields } };
    const table = await tableIn({ 't/metadata/v1.metadata.json': { ...metadata, 'partition-spec': spec } });
    expect(columnsOf(table)).toBe(
      'key string!, at struct<local:timestamp_ntz>, tags map<string,array<binary>>, exact binary',
    );
    expect(table.partitioning).toEqual([{ transform: 'hour', column: ['at', 'local'] }]);
    expect(table.assumptions).toContainEqual(expect.stringContaining('t.exact has the type timestamp_ns'));
  });

  const damaged = (change) => ({ 't/metadata/v1.metadata.json': newest, ...avro(change) });
  test.each([
    [/v1\.metadata\.json: This is not valid JSON/, { 't/metadata/v1.metadata.json': '{"schemas' }],
    [/v1\.gz\.metadata\.json: This cannot be read as gzip/, { 't/metadata/v1.gz.metadata.json': '{}' }],
    [/v1\.metadata\.json: .*"schema-id" is 7/, edited({ 'current-schema-id': 7 })],
    [/v1\.metadata\.json: .*"snapshot-id" is 7/, edited({ 'current-snapshot-id': 7 })],
    [/snap-.*\.avro: This cannot be read as Avro \(it is cut short/, damaged((bytes) => bytes.subarray(0, -20))],
    [/snap-.*\.avro: This cannot be read as Avro \(it is cut short/, damaged(() => '')],
    [/-m\d\.avro: This cannot be read as Avro/, damaged((bytes, name) => (name.startsWith('snap') ? bytes : 'text'))],
  ])('that is malformed says %s', async (message, files) => {
    await expect(tableIn(files)).rejects.toThrow(message);
  });

  test('whose Avro claims an array of a billion items is refused', async () => {
    const [long, text, bytes] = ['long', 'string', 'bytes'].map((name) => avsc.Type.forSchema(name));
    const sync = Buffer.alloc(16, 7);
    const meta = [long.toBuffer(1), text.toBuffer('avro.schema'), text.toBuffer('{"type":"array","items":"int"}')];
    const block = [long.toBuffer(1), bytes.toBuffer(long.toBuffer(1e9))];
    const file = Buffer.concat([Buffer.from('Obj\x01'), ...meta, long.toBuffer(0), sync, ...block, sync]);
    await expect(tableIn(damaged(() => file))).rejects.toThrow(/an array is longer than its block/);
  });
});

describe('a Delta table', () => {
  const metaData = deltaMetadata({ id: 'long' });
  const add = (path, size, rest?) => ({ add: { path, size, ...rest } });
  const staged = (version, id) => `_staged_commits/${`${version}`.padStart(20, '0')}.${id}.json`;

  test('keeps its order of columns, NOT NULL, defaults and properties', async () => {
    const [day, id, shape] = structJson({ day: 'date', id: 'long', shape: 'geography(OGC:CRS84, spherical)' }).fields;
    const fields = [day, { ...id, nullable: false, metadata: { CURRENT_DEFAULT: '7' } }, shape];
    const own = {
      schemaString: JSON.stringify({ fields }),
      partitionColumns: ['day'],
      configuration: { owner: 'ops' },
    };
    const protocol = { readerFeatures: ['deletionVectors'] };
    const table = await tableIn(deltaLog('t', { '0.json': [{ metaData: own }, { protocol }] }));
    expect(columnsOf(table)).toBe('day date, id bigint!, shape binary');
    expect(table.columns.map(({ defaultValue }) => defaultValue !== undefined)).toEqual([false, true, false]);
    expect(Object.fromEntries(table.properties)).toEqual({
      owner: 'ops',
      'delta.feature.deletionVectors': 'supported',
    });
    expect(table.assumptions).toContainEqual(expect.stringContaining('t.shape has the type geography'));
  });

  test.each([
    [{ [staged(1, 'a')]: [add('b', 20)], [staged(2, 'a')]: [add('c', 300)] }, 321n, 'with 2 staged commits.'],
    [{ [staged(1, 'a')]: [add('b', 20)], [staged(1, 'b')]: [add('c', 300)] }, 1n, 'without 2 staged commits.'],
    [{ [staged(1, 'a')]: [add('b', 20)], [staged(3, 'a')]: [add('c', 300)] }, 21n, 'and without 1 staged commit.'],
  ])('includes the staged commits that follow without a rival: %#', async (files, size, note) => {
    const log = { '0.json': [{ metaData }, add('a', 1)], [staged(0, 'a')]: [add('z', 9000)], ...files };
    const table = await tableIn(deltaLog('t', log));
    expect(table.sizeInBytes).toBe(size);
    expect(table.assumptions).toContainEqual(expect.stringContaining(note));
  });

  test('is listed unless its checksum counts very many files', async () => {
    const log = (numFiles) => ({
      '0.json': [{ metaData }, add('a', 5)],
      '0.crc': { metadata: metaData, tableSizeBytes: 5, numFiles },
    });
    expect((await tableIn(deltaLog('t', log(1)))).files.files).toHaveLength(1);
    expect((await tableIn(deltaLog('t', log(1e6)))).files).toBeUndefined();
  });

  describe('under a filter', () => {
    const stats = (id) => ({ stats: `{"numRecords":1,"minValues":{"id":${id}},"maxValues":{"id":${id}}}` });
    const files = [add('small', 100, stats('9007199254740993')), add('large', 1e12, stats('9007199254740992'))];
    const schema = folderWith(deltaLog('t', { '0.json': [{ metaData }, ...files, add('odd', 1, { stats: '{' })] }));
    const joined = (value, ...args) =>
      explained(
        schema,
        ...args,
        '-e',
        `SELECT * FROM t a JOIN t b ON a.id > b.id - 5 AND a.id % 2 = b.id % 3 WHERE a.id = ${value}`,
      )[0];
    const warns = ({ assumptions = [] }) => assumptions.some(({ message }) => message.includes('may shrink t'));
    const broadcasts = ({ explain }) => explain.includes('BroadcastExchange');

    test.each([
      ['9007199254740993', [], true, false],
      ['9007199254740992', [], false, false],
      [':id', ['--infer'], false, true],
      ['9007199254740993', ['--size', 't=1TB'], false, true],
    ])('for %s %j is broadcast: %s, or says why not: %s', (value, args, isBroadcast, isSaid) => {
      const result = joined(value, ...args);
      expect([broadcasts(result), warns(result)]).toEqual([isBroadcast, isSaid]);
    });
  });
});

describe('Parquet files', () => {
  const [routes, readings] = ['routes', 'readings'].map((name) => readFileSync(join(DATA, `arrow/${name}.parquet`)));
  const sizesIn = async (files) =>
    Object.fromEntries(
      (await loadSchemaPath(folderWith(files))).tables.map((table) => [table.name.at(-1), Number(table.sizeInBytes)]),
    );

  test('need no suffix', async () => {
    const files = {
      't/day=1/000000_0': routes,
      't/day=2/part-0.c000': routes,
      't/day=2/NOTES': 'text',
      't/_metadata': routes,
    };
    expect(await sizesIn(files)).toEqual({ t: 2 * routes.length });
  });

  test.each(['2024_readings', '2024_01_readings', 'data_readings'])('%s is no piece of a table', async (name) => {
    const sizes = await sizesIn({ [`t/${name}.parquet`]: readings, 't/routes.parquet': routes });
    expect(sizes).toEqual({ [name]: readings.length, routes: routes.length });
  });

  test('with other columns than the pieces beside them are tables of their own', async () => {
    const sizes = await sizesIn({
      't/part-0.parquet': readings,
      't/late.parquet': readings,
      't/routes.parquet': routes,
    });
    expect(sizes).toEqual({ t: 2 * readings.length, routes: routes.length });
  });
});
