import { Alignment } from '../../src/sources/dbt/alignment.js';
import { injectionsIn, withoutInjections } from '../../src/sources/dbt/ephemerals.js';

/** The template's text for the first `part` of the SQL. */
function textOf(method, template, sql, part) {
  const start = sql.indexOf(part);
  expect(start).toBeGreaterThanOrEqual(0);
  const range = new Alignment(template, sql)[method](start, start + part.length);
  return range && template.slice(range.start, range.end);
}

describe('a range of compiled SQL', () => {
  const template = `{{ config(pre_hook="select '{{ this }}'", meta={'a': {'b': 1}}) }}{# with old as #}
{%- set unused %} select lost {% endset -%}
with a as (select x, {{ pivot('y') }} from {{ ref('t') }})\r
select {% for c in cs %}max({{ c }}) as top, {% endfor %} z from a
{% if is_incremental() %} where z > 0 {% else %} where z < 9 {% endif %}`;
  const sql = 'with a as (select x, y1, y2 from s.t)\nselect max(y1) as top, max(y2) as top,  z from a\n where z < 9 ';

  test.each([
    ['with a', 'with a'],
    ['(select x, y1, y2 from s.t)', "(select x, {{ pivot('y') }} from {{ ref('t') }})"],
    ['from s.t', "from {{ ref('t') }}"],
    ['z < 9', 'z < 9'],
  ])('%j is exactly %j', (part, written) => {
    expect(textOf('exact', template, sql, part)).toBe(written);
  });

  test.each([
    ['starts within what a tag prints', 'y2 from'],
    ['ends within it', 'x, y1'],
    ['lies in a loop', 'as top'],
    ['ends in a branch that it does not start in', 'from a\n where z'],
  ])('is not exact if it %s', (_, part) => {
    expect(textOf('exact', template, sql, part)).toBeUndefined();
  });

  test('that a tag prints is nearest to the tag', () => {
    expect(textOf('nearest', template, sql, 'y2')).toBe("{{ pivot('y') }}");
  });

  test('is not exact where a tag may have printed the same text', () => {
    expect(textOf('exact', 'select {{ a }} + 1 + {{ b }}', 'select x + 1 + y + 1 + z', '+ 1')).toBeUndefined();
  });

  test('keeps its line when the template has been edited since', () => {
    const edited = 'select added\nfrom t\nwhere x > 1';
    expect(new Alignment(edited, 'select old\nfrom t\nwhere x > 1').fits).toBe(false);
    expect(textOf('nearest', edited, 'select old\nfrom t\nwhere x > 1', 'x > 1')).toBe('x > 1');
    expect(textOf('exact', edited, 'select old\nfrom t\nwhere x > 1', 'x > 1')).toBeUndefined();
  });

  test('may lie in a raw block', () => {
    expect(textOf('exact', "select {% raw %}'{{ x }}'{% endraw %} as y", "select '{{ x }}' as y", "'{{ x }}'")).toBe(
      "'{{ x }}'",
    );
  });

  test('tells which branch was rendered', () => {
    const alignment = new Alignment(template, sql);
    expect([/^if/, /^else/, /^elif/].map((opening) => alignment.rendered(opening))).toEqual([false, true, undefined]);
  });
});

// As dbt 1.11 and 2.0 write them.
test.each([
  ["with __dbt__cte__e as (\nselect ')'\n) select * from __dbt__cte__e", 'select * from __dbt__cte__e'],
  ["-- (\nwith  __dbt__cte__e as (\nselect ')'\n), a as (select 1) table a", '-- ( with a as (select 1) table a'],
  [
    "with __dbt__cte__e as (\nselect ')'\n)\n--EPHEMERAL-SELECT-WRAPPER-START\nselect * from (\nselect 1\n--EPHEMERAL-SELECT-WRAPPER-END\n)",
    'select 1',
  ],
])('an ephemeral model is told from its reader in %j', (sql, own) => {
  const injections = injectionsIn(sql);
  expect(injections.map(({ name, body }) => [name, sql.slice(body.start, body.end).trim()])).toEqual([
    ['e', "select ')'"],
  ]);
  const rest = withoutInjections(sql, injections);
  expect([rest.length, rest.replace(/\s+/g, ' ').trim()]).toEqual([sql.length, own]);
});
