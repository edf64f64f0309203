import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { folderWith } from '../support/folder.js';
import { harbourFiles } from '../support/harbour.js';
import { run } from '../support/program.js';
import { open, shows } from './pages.js';

test('a costlier dbt view shows in its reader, beside the Jinja of each model', async () => {
  const cwd = folderWith(harbourFiles());
  run(['check', '--update', '.'], { cwd });
  for (const [name, text] of Object.entries(harbourFiles('costlier-view'))) writeFileSync(join(cwd, name), text);
  const page = await open(run(['check', '--format', 'html', '.'], { cwd }).stdout);
  await page.locator('.row', { hasText: 'coast_totals' }).click();
  await shows(page, '.sql h3', [
    'models/marts/coast_totals.sql',
    'models/staging/boat_totals.sql',
    'models/staging/stg_landings.sql',
  ]);
  await shows(page, '.plan .totals span:first-child', ['2 scans (37.3 GiB)', '3 scans+1 (74.5 GiB)']);
  await shows(page, '.step.removed', []);

  await page.locator('.step.scan.added').click();
  await shows(
    page,
    'mark',
    ["{{ ref('stg_landings') }}", "{{ source('raw', 'landings') }}"].map(expect.stringContaining),
  );
  await shows(page, '.line:has(mark)', [expect.stringContaining('avg(kilos)'), expect.stringContaining('source(')]);
});

test('the advice to build a model as a table leads to its readers, where it is lit', async () => {
  const page = await open(run(['--format', 'html', '.'], { cwd: folderWith(harbourFiles()) }).stdout);
  const row = page.locator('.row', { hasText: /materialized/ }).first();
  const file = (await row.locator('.place').textContent()).replace(/:\d+$/, '');
  await row.click();
  await shows(page, '.source:has(.line.lit) h3', [file]);
  expect(await page.locator('h1').textContent()).not.toContain(file);
  await page.locator('.box.lit').first().waitFor();
});
