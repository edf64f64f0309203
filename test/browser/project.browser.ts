import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { folderWith } from '../support/folder.js';
import { run } from '../support/program.js';
import { counts, lights, open, pageOf, press, SCHEMA, shows } from './pages.js';
import { CROSSED, REUSED, TWICE } from './queries.js';

const FILES = {
  'crossed.sql': CROSSED,
  'fine.sql': REUSED,
  'twice.sql': TWICE,
  'wrong.sql': 'SELECT totl FROM purchases',
};
const VIEW = 'CREATE VIEW spend AS\nSELECT shopper_id, sum(total) AS amount\nFROM purchases GROUP BY shopper_id';
const READER = 'SELECT amount FROM spend WHERE shopper_id > 5\nUNION ALL SELECT avg(amount) FROM spend';

test('a project opens on its findings, worst first, which filter by kind and by words', async () => {
  const page = await pageOf(FILES);
  await shows(page, '.row .place', ['twice.sql:1', 'crossed.sql:3']);
  await page.getByRole('button', { name: 'nested-loop-join' }).click();
  await shows(page, '.row .rank', ['2']);
  await page.getByRole('button', { name: 'nested-loop-join' }).click();
  await page.keyboard.press('/');
  await page.keyboard.type('SPEND twice');
  await shows(page, '.row .place', ['twice.sql:1']);
});

test('a finding leads to its statement, and Back to the list as it was', async () => {
  const page = await pageOf(FILES);
  await page.getByLabel('Filter').fill('crossed');
  await counts(page, '.row', 1);
  await page.locator('.row').press('Enter');
  await shows(page, 'h1', ['crossed.sql:1']);
  await lights(page, [3]);
  await page.reload();
  await lights(page, [3]);
  await page.getByRole('link', { name: 'All findings' }).click();
  await page.getByLabel('Filter').fill('twice');
  await counts(page, '.row', 1);
  await page.locator('.row').click();
  await lights(page, [1, 2, 3, 4]);
  await page.goBack();
  await shows(page, '.row:focus .place', ['twice.sql:1']);
});

test('every statement is listed, and one that fails shows why', async () => {
  const page = await pageOf(FILES);
  await press(page, 'Statements (4)');
  await shows(page, 'td .label', ['1 finding', 'no findings', '1 finding', 'UNRESOLVED_COLUMN.WITH_SUGGESTION']);
  await page.getByRole('link', { name: 'wrong.sql:1' }).click();
  await shows(page, '.failure', [expect.stringContaining('SELECT totl FROM purchases')]);
});

test('a long list comes in parts, and the filter searches all of it', async () => {
  const page = await pageOf({ 'many.sql': Array.from({ length: 130 }, (_, i) => `SELECT ${i};`).join('\n') });
  await counts(page, 'tbody tr', 100);
  await page.getByLabel('Filter').fill(':125');
  await shows(page, 'td.place', ['many.sql:125']);
  await page.getByLabel('Filter').fill('');
  await page.getByRole('button', { name: 'Show more' }).click();
  await counts(page, 'tbody tr', 130);
});

test('a view from another file is shown below its reader, and lit there', async () => {
  const page = await pageOf({ 'reader.sql': READER, 'views.sql': `\n\n${VIEW}` });
  await page.locator('.row').click();
  await shows(page, '.sql h3', ['reader.sql', 'views.sql']);
  await shows(page, '.source:nth-child(2) .line.lit', VIEW.split('\n'));
  await shows(page, '.source:nth-child(1) mark', ['spend', 'spend']);
  await counts(page, '.frame.lit, .folded.lit', 2);
});

test('so is one from another cell of a notebook', async () => {
  const cells = [VIEW, READER].map((sql) => ({ cell_type: 'code', source: `%%sql\n${sql}` }));
  const page = await pageOf({ 'n.ipynb': { cells, metadata: {}, nbformat: 4 } });
  await page.locator('.row').click();
  await shows(page, '.sql h3', ['n.ipynb, cell 2', 'n.ipynb, cell 1']);
  await lights(page, [2, 3, 4]);
});

test('a failing check shows each changed statement before and after', async () => {
  const clicks = (column) => `SELECT action FROM clicks WHERE ${column} = DATE '2025-01-01'`;
  const cwd = folderWith({
    'schema.sql': SCHEMA,
    'sql/a.sql': REUSED,
    'sql/b.sql': clicks('click_day'),
    'sql/c.sql': CROSSED,
  });
  const check = (...args) => run(['check', '--schema', 'schema.sql', 'sql', ...args], { cwd });
  check('--update');
  writeFileSync(join(cwd, 'sql/a.sql'), `${REUSED}\nWHERE a.placed_on > DATE '2025-01-01'`);
  writeFileSync(join(cwd, 'sql/b.sql'), clicks('to_date(clicked_at)'));
  const { status, stdout } = check('--format', 'html');
  expect(status).toBe(1);

  const page = await open(stdout);
  await shows(page, '.verdict', ['The check fails. 3 files: 1 matching, 2 different.']);
  await shows(page, '.command code', ['cte-explain check --update --schema schema.sql sql']);
  await shows(page, '.row .subject', ['b.sql', 'a.sql']);
  await page.locator('.row').nth(1).click();
  await shows(page, '.plan[aria-label=Before] .step.scan .name', ['purchases']);
  await shows(page, '.plan[aria-label=Before] .tag', ['shared by 2']);
  await shows(page, '.plan[aria-label=After] .step.scan .name', ['purchases', 'purchases']);
  await shows(page, '.step.scan.added .name', ['purchases']);
  await lights(page, [1]);
  await press(page, 'Diff');
  await shows(page, '.plain .added', expect.arrayContaining(['+purchases: 2\n']));

  await page.goBack();
  await page.locator('.row').first().click();
  await shows(page, '.step.removed .pruning', ['only click_day = 2025-01-01']);
});
