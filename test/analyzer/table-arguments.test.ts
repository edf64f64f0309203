import { parseColumns } from '../../src/session/index.js';
import { analyzed, failure, newSession } from './support.js';

function demanding(requirements, seen = []) {
  const session = newSession();
  session.udf.registerTableFunction('f', {
    analyze(args) {
      seen.push(...args);
      return { columns: parseColumns('n INT'), ...requirements };
    },
  });
  return session;
}

const CALL = 'SELECT * FROM f(TABLE(orders))';

test('a function may demand partitioning, order and columns', () => {
  const session = demanding({
    partitionBy: ['buyer % 4'],
    orderBy: [{ expression: 'total', ascending: false }],
    select: [{ expression: 'id' }, { expression: 'address.town', alias: 'town' }],
  });
  const plan = analyzed(CALL, session);
  expect(plan).toContain('(buyer % 4) AS partition_by_0');
  expect(plan).toContain('RepartitionByExpression [partition_by_0]');
  expect(plan).toContain('Sort [partition_by_0 ASC NULLS FIRST, total DESC NULLS LAST], false');
  expect(plan).toContain('named_struct(id, id, town, town, partition_by_0, partition_by_0) AS c');
});

test('a function may demand one partition', () => {
  expect(analyzed(CALL, demanding({ singlePartition: true }))).toContain('Repartition 1, true');
});

test('a function is told of its arguments', () => {
  const seen = [];
  analyzed('SELECT * FROM f(TABLE(SELECT id FROM orders), size => 2)', demanding({}, seen));
  expect(seen).toMatchObject([
    { isTable: true, type: { kind: 'struct', fields: [{ name: 'id' }] } },
    { isTable: false, name: 'size', expression: { kind: 'Literal', value: 2 } },
  ]);
});

test.each([
  [{ select: [{ expression: 'id + 1' }] }, CALL, /REQUIRES_ALIAS$/],
  [{ singlePartition: true, partitionBy: ['id'] }, CALL, /REQUIRED_METADATA_INVALID$/],
  [{ orderBy: [{ expression: 'id' }] }, CALL, /REQUIRED_METADATA_INVALID$/],
  [{ singlePartition: true }, 'SELECT * FROM f(1)', /REQUIRED_METADATA_INVALID$/],
  [{ partitionBy: ['id'] }, 'SELECT * FROM f(TABLE(orders) PARTITION BY buyer)', /INCOMPATIBLE_WITH_CALL$/],
  [{ partitionBy: ['nothing'] }, CALL, /^UNRESOLVED_COLUMN/],
])('%j is refused for %s', (requirements, sql, condition) => {
  expect(failure(sql, demanding(requirements)).condition).toMatch(condition);
});
