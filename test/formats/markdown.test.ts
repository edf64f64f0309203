import MarkdownIt from 'markdown-it';
import { code, fenced, prose } from '../../src/formats/markdown/blocks.js';
import { accepted, JOINED, project } from '../cli/project.js';
import { run } from '../support/program.js';

const COMMENT_LIMIT = 65_536;
const ODD = '@octo #1 <b>x</b> [a](b) ``` *c* :tada: $d$ www.e.io | \\';
const recomputed = (name) => {
  const quoted = `\`${name.replaceAll('`', '``')}\``;
  return `WITH ${quoted} AS (SELECT customer, sum(total) AS amount FROM orders GROUP BY customer)
SELECT * FROM ${quoted} JOIN customers USING (customer) WHERE amount > (SELECT avg(amount) FROM ${quoted})`;
};

const rendered = (text) => new MarkdownIt({ html: true, linkify: true }).render(text);
const outsideCode = (text) => rendered(text).replace(/<code[^>]*>.*?<\/code>/gs, '');
const comment = (files, ...args) => run(['--format', 'markdown', ...args, 'sql'], { cwd: project(files).root });

function expectOnlyOurMarkup(text) {
  const html = outsideCode(text);
  const tags = new Set(Array.from(html.matchAll(/<(\w+)/g), ([, tag]) => tag));
  expect(['h2', 'h3', 'p', 'ul', 'li', 'br', 'strong', 'pre', 'details', 'summary']).toEqual(
    expect.arrayContaining([...tags]),
  );
  expect(html).not.toMatch(/[@#$`*]|:tada:/);
  expect(html.split('<details>').length).toBe(html.split('</details>').length);
}

test('a lone statement gives its finding, the cause and the advice, then its report and plan', () => {
  const { status, stdout } = run(['--format', 'markdown', 'fixtures/recomputed-cte.sql']);
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /^- \*\*recomputed\*\* at `fixtures\/recomputed-cte.sql:9`: 40 GiB read again\\\n +`spend`: /m,
  );
  expect(stdout).toMatch(/Not shared: .*If shared: .*<details>.*== CTEs ==.*== Physical Plan ==/s);
});

test('a project gives details only where there is a finding, and its failures by cause', () => {
  const files = { 'sql/a.sql': JOINED, 'sql/b.sql': recomputed('spend'), 'sql/c.sql': 'SELECT nothing' };
  const { status, stdout, stderr } = comment(files);
  expect([status, stderr]).toEqual([2, expect.stringContaining('sql/c.sql:1:8: error[UNRESOLVED_COLUMN')]);
  expect(stdout).toContain('3 files, 3 statements: 2 planned, 1 failed.');
  expect(stdout).toMatch(/^- `UNRESOLVED_COLUMN\S*` at `sql\/c.sql:1`/m);
  expect(stdout.match(/(?<=<summary><code>)[^<]+/g)).toEqual(['sql/b.sql:1']);
});

test.each([
  ['summary', false, false],
  ['report', true, false],
  ['plan', false, true],
])('--only %s chooses the details', (only, hasReport, hasPlan) => {
  const { stdout } = comment({ 'sql/a.sql': recomputed('spend') }, '--only', only);
  expect([stdout.includes('== CTEs =='), stdout.includes('== Physical Plan ==')]).toEqual([hasReport, hasPlan]);
});

test('guesses are declared', () => {
  const { stdout } = run(['--no-config', '--format', 'markdown', '--only', 'summary', '-e', 'SELECT a FROM t']);
  expect(stdout).toMatch(/^assumption: /m);
});

test("users' text stays text", () => {
  const { stdout } = comment({
    'sql/@a <i> `b`.sql': recomputed(ODD),
    'sql/c.sql': `SELECT \`${ODD.replaceAll('`', '``')}\` FROM orders`,
  });
  expect(rendered(stdout)).toContain('@octo #1 &lt;b&gt;x&lt;/b&gt; [a](b) ``` *c*');
  expectOnlyOurMarkup(stdout);
});

test.each(['`', '``a``', '`a', 'a`b', 'a\n\n# b', '</code>@a', '\\', '```\n@a', '(@a).', '~~a~~ _b_ &amp;'])(
  '%j cannot leave its code',
  (text) => {
    for (const written of [code(text), prose(text), fenced(text, 'text')]) expectOnlyOurMarkup(`a\n${written} b`);
  },
);

test('a large run fits a comment, and says what it left out', () => {
  const { stdout } = comment({ 'sql/a.sql': `${recomputed('spend'.repeat(40))};\n`.repeat(150) });
  expect(stdout.length).toBeLessThan(COMMENT_LIMIT);
  expect(stdout).toMatch(/Left out, to fit a comment: \d+ findings/);
  expectOnlyOurMarkup(stdout);
});

describe('for check', () => {
  test('it names each change, with its diff and the command that accepts it, and keeps the status', () => {
    const { write, check } = accepted({ 'sql/@a.sql': JOINED, 'sql/b.sql': JOINED });
    write('sql/@a.sql', `${JOINED} WHERE name = '${ODD}\\' ORDER BY total`);
    const { status, stdout, stderr } = check('--format', 'markdown');
    expect(status).toBe(1);
    expect(stdout).toMatch(
      /^## cte-explain check\n\n2 files: 1 matching, 1 different.*--update.*0 shuffles -> 1.*diff\n/s,
    );
    expect(stderr).toContain('2 files: 1 matching, 1 different.');
    expectOnlyOurMarkup(stdout);
  });

  test('it fits a comment', () => {
    const names = Array.from({ length: 20 }, (_, index) => `sql/${index}.sql`);
    const { write, check } = accepted(Object.fromEntries(names.map((name) => [name, 'SELECT 1 AS a'])));
    for (const name of names) write(name, `SELECT '${'x'.repeat(20_000)}' AS a`);
    const { stdout } = check('--format', 'markdown');
    expect(stdout.length).toBeLessThan(COMMENT_LIMIT);
    expect(stdout).toMatch(/The log has the rest: \d+ files.\n$/);
    expectOnlyOurMarkup(stdout);
  });
});
