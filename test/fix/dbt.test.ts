import { BODY, CLOSING, folder, OPENING, query, readers, SCHEMA, SHARED } from './fixing.js';

/** As much of Jinja as these models use. */
const rendered = (template) =>
  template
    .replace(/\{\{ ref\('(\w+)'\) \}\}/g, 'shop.$1')
    .replace(/\{% if false %\}.*?\{% endif %\}|\{\{ config.*?\}\}|\{#.*?#\}/gs, '')
    .replace('{{ spend() }}', `WITH spend AS (${BODY})`)
    .replaceAll('\r\n', '\n');

/** A compiled project. Each model is its template and its config. */
function project(models) {
  const files = { 'dbt_project.yml': 'name: shop\n' };
  const nodes = {};
  for (const [name, [template, materialized = 'table', config]] of Object.entries(models)) {
    const isInjected = models.best?.[1] === 'ephemeral' && name !== 'best';
    const compiled = isInjected
      ? `WITH __dbt__cte__best as (\n${models.best[0]}\n) ${rendered(template).replace(/^WITH/, ',').replaceAll('shop.best', '__dbt__cte__best')}`
      : rendered(template);
    files[`models/${name}.sql`] = template;
    files[`target/compiled/shop/models/${name}.sql`] = compiled;
    nodes[`model.shop.${name}`] = {
      ...{ name, alias: name, schema: 'shop', resource_type: 'model', package_name: 'shop', language: 'sql' },
      ...{ path: `${name}.sql`, original_file_path: `models/${name}.sql`, relation_name: `shop.${name}` },
      ...{ compiled: true, raw_code: template, compiled_code: compiled, config: { materialized, ...config } },
      depends_on: { nodes: Array.from(template.matchAll(/ref\('(\w+)'\)/g), ([, parent]) => `model.shop.${parent}`) },
    };
  }
  const made = folder({ ...files, 'target/manifest.json': { metadata: { project_name: 'shop' }, nodes } });
  return { ...made, write: () => made.fix('--write', ...SCHEMA, '.') };
}

function afterFix(models) {
  const { write, read } = project(models);
  const { status, stderr } = write();
  expect(status === 0 ? '' : stderr).toBe('');
  return { text: read('models/best.sql'), notes: stderr };
}

const qualified = (sql) => sql.replace(/\b(purchases|shoppers)\b/g, 'default.$1');

test("edits a model's source file, and then waits for it to be compiled", () => {
  const template = (body) => `{{ config(tags=['a']) }}\r\n{# (note #}\r\n${query(`\r\n${body}\r\n`)}\r\n`;
  const { write, read } = project({ best: [template(BODY)] });
  const edited = template(BODY).replace('AS (', `AS (${OPENING}`).replace('\r\n)', `\r\n${CLOSING})`);
  expect(write().stderr).toContain('models/best.sql:3: fix: spend: computed once');
  expect(read('models/best.sql')).toBe(edited);
  expect(read('target/compiled/shop/models/best.sql')).toBe(rendered(template(BODY)));
  expect(write().stderr).toContain('stale. Run `dbt compile`');
  expect(read('models/best.sql')).toBe(edited);
});

test('a view that is read twice keeps its ref', () => {
  const sql = (name) => `${readers(name)}\n`;
  expect(afterFix({ spend: [qualified(BODY), 'view'], best: [sql("{{ ref('spend') }} s")] })).toEqual({
    text: `WITH spend_once AS (${OPENING}SELECT * FROM {{ ref('spend') }}${CLOSING})\n${sql('spend_once s')}`,
    notes: expect.stringContaining('its 2 uses'),
  });
});

test('an ephemeral model that is read twice is shared in a reader that has a WITH', () => {
  const sql = readers("{{ ref('best') }}");
  const { write, read } = project({
    best: [BODY, 'ephemeral'],
    reader: [`WITH one AS (SELECT 1)\n${sql}`],
    bare: [sql],
  });
  expect(write().stderr).toMatch(/bare.sql:1: declined: best: .* CTE of its own.*reader.sql:2: fix: best: its 2 uses/s);
  const cte = `best_once AS (${OPENING}SELECT * FROM {{ ref('best') }}${CLOSING})`;
  expect(read('models/reader.sql')).toBe(`WITH one AS (SELECT 1),\n${cte}\n${readers('best_once')}`);
});

test('an incremental model is proved by its write', () => {
  const model = (format) => [
    query(),
    'incremental',
    { file_format: format, incremental_strategy: 'merge', unique_key: 'full_name' },
  ];
  expect(afterFix({ best: model('delta') }).text).toBe(query(SHARED));
  expect(afterFix({ best: model('iceberg') }).text).toBe(query());
});

test('an ephemeral model is proved by the models that read it', () => {
  const withReader = (sql) => {
    const { fix, read } = project({ best: [query(), 'ephemeral'], reader: [sql] });
    return { notes: fix('--write', ...SCHEMA, '.').stderr, text: read('models/best.sql') };
  };
  expect(withReader("SELECT * FROM {{ ref('best') }}").text).toBe(query(SHARED));
  expect(
    withReader(
      "SELECT tier FROM shoppers s JOIN outlets o ON s.full_name IN (SELECT full_name FROM {{ ref('best') }})",
    ),
  ).toEqual({ text: query(), notes: expect.stringMatching(/models\/reader.sql:1 reads it/) });
});

test.each([
  ['a macro writes', `{{ spend() }} ${readers()}`, 'Jinja or dbt writes'],
  ['a branch may read', `${query()} {% if false %} AND 1 IN (SELECT 1 FROM spend) {% endif %}`, 'not rendered'],
])('declines a CTE that %s', (_, template, reason) => {
  expect(afterFix({ best: [template] })).toEqual({ text: template, notes: expect.stringContaining(reason) });
});

test('never edits what dbt compiled', () => {
  const { fix, read } = folder({ 'dbt_project.yml': 'name: shop\n', 'target/compiled/shop/models/best.sql': query() });
  expect(fix('--write', ...SCHEMA, '.').stderr).toContain('dbt writes this file');
  expect(read('target/compiled/shop/models/best.sql')).toBe(query());
});
