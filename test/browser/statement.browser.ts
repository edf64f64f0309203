import { run } from '../support/program.js';
import { counts, eventually, lights, open, pageOf, press, shows } from './pages.js';
import { CROSSED, LONG, REUSED, TWICE } from './queries.js';

const transform = (page) =>
  page.locator('.canvas').evaluate((canvas) => {
    const { a: scale, e: x, f: y } = new DOMMatrix(canvas.style.transform);
    return { scale, x, y };
  });

test('a statement opens on its worst finding, with its lines and every copy lit', async () => {
  const page = await pageOf({ 'a.sql': TWICE });
  await shows(page, '.line', TWICE.split('\n'));
  await shows(page, '.line:first-child .sql-keyword', ['WITH', 'AS']);
  await lights(page, [1, 2, 3, 4]);
  await shows(page, 'mark', ['spend', 'spend']);
  await shows(page, '.frame.lit .caption', ['copy 1 of 2, line 8', 'copy 2 of 2, line 9']);
  await shows(page, '.step.repeated .name', ['purchases', 'HashAggregate', 'purchases', 'HashAggregate']);
});

test('a CTE is chosen from the list or in the SQL, and Escape clears the choice', async () => {
  const page = await pageOf({ 'a.sql': TWICE });
  await press(page, 'named');
  await lights(page, [4, 5, 6]);
  await shows(page, '.step.lit .name', ['shoppers', 'Exchange']);
  await page.locator('[data-line="2"]').click();
  await shows(page, '.step.scan.lit .name', ['purchases', 'purchases']);
  await page.keyboard.press('Escape');
  await counts(page, '.lit', 0);
});

test('a finding about a place lights that place and its operator', async () => {
  const page = await pageOf({ 'a.sql': CROSSED });
  await lights(page, [3]);
  await shows(page, '.step.found.lit .name', ['CartesianProduct']);
});

test('work that is written twice is lit in both places', async () => {
  const total = '(SELECT shopper_id, sum(total) AS t FROM purchases GROUP BY shopper_id)';
  const page = await pageOf({
    'a.sql': `SELECT t FROM\n${total}\nWHERE shopper_id > 5 UNION ALL SELECT t FROM\n${total}`,
  });
  await lights(page, [2, 4]);
  await shows(page, '.step.aggregate.repeated.lit .name', ['HashAggregate', 'HashAggregate']);
});

test('reuse is one branch with an arrow to each reader', async () => {
  const page = await pageOf({ 'a.sql': REUSED });
  await shows(page, '.frame.shared .owner', ['daily']);
  await shows(page, '.step.scan .name', ['purchases']);
  await shows(page, '.tag', ['shared by 2']);
  await counts(page, '.arrow.shared', 2);
  await counts(page, '.step.repeated', 0);
});

test('an operator opens to its details, and lights its line and its twin', async () => {
  const page = await pageOf({ 'a.sql': TWICE });
  await page.locator('.step.scan.repeated').first().click();
  const details = await page.locator('.details').innerText();
  for (const fact of [
    '2 times',
    'purchases, 40 GiB',
    'EqualTo(state,paid)',
    'total: decimal(12,2)',
    'FileScan parquet',
  ])
    expect(details).toContain(fact);
  await lights(page, [3]);
  await counts(page, '.step.lit', 2);
  await press(page, 'Close');
  await counts(page, '.details', 0);
});

test('the plan with the fix is one click away', async () => {
  const page = await pageOf({ 'a.sql': TWICE });
  await press(page, 'With the fix');
  await shows(page, '.step.scan .name', expect.arrayContaining(['purchases', 'shoppers']));
  await counts(page, '.step.scan', 2);
  await shows(page, '.frame.shared.lit .owner', ['spend']);
  await shows(page, '.totals span:first-child', ['2 scans−1 (43 GiB)']);
});

test("every operator can be shown, and so can Spark's text", async () => {
  const page = await pageOf({ 'a.sql': TWICE });
  await page.getByLabel('Every operator').check();
  await counts(page, '.step:has-text("ColumnarToRow")', 3);
  const steps = await page.locator('.step').count();
  await press(page, 'Text');
  const [title, ...lines] = (await page.locator('.plain').innerText()).trim().split('\n');
  expect([title, lines.length]).toEqual(['== Physical Plan ==', steps]);
});

test('the graph pans by dragging, zooms by the wheel, and fits again', async () => {
  const page = await pageOf({ 'a.sql': TWICE });
  const first = await transform(page);
  const { x, y } = await page.locator('.viewport').boundingBox();
  await page.mouse.move(x + 10, y + 10);
  await page.mouse.down();
  await page.mouse.move(x + 110, y + 60);
  await page.mouse.up();
  await eventually(() => transform(page), {
    ...first,
    x: expect.closeTo(first.x + 100, 1),
    y: expect.closeTo(first.y + 50, 1),
  });
  await page.mouse.wheel(0, -200);
  await eventually(async () => (await transform(page)).scale > first.scale, true);
  await press(page, 'Fit');
  await eventually(() => transform(page), first);
});

test('a large plan opens folded and legible, and unfolds', async () => {
  const page = await pageOf({ 'a.sql': LONG });
  await counts(page, '.folded.repeated:has-text("16 joins")', 2);
  expect((await transform(page)).scale).toBeGreaterThanOrEqual(0.7);
  await page.locator('.folded.repeated').first().click();
  await counts(page, '.step.join.repeated', 16);
  await press(page, 'Unfold all');
  await counts(page, '.step.join.repeated', 32);
  await press(page, 'Fold all');
  await counts(page, '.step.join.repeated', 0);
});

test("a card's inputs fold away", async () => {
  const page = await pageOf({ 'a.sql': TWICE });
  await page.locator('.card').first().getByLabel('Fold the inputs').click();
  await counts(page, '.box', 1);
  await page.getByRole('button', { name: /^\+ \d+ operators$/ }).click();
  await counts(page, '.step.scan', 3);
});

test('the keyboard reaches the findings and the operators, and zooms', async () => {
  const page = await pageOf({ 'a.sql': TWICE });
  const tabTo = async (selector) => {
    for (let stops = 0; stops < 20 && (await page.locator(`${selector}:focus`).count()) === 0; stops++)
      await page.keyboard.press('Tab');
    await counts(page, `${selector}:focus`, 1);
  };
  await tabTo('.chip:has-text("named")');
  await page.keyboard.press('Enter');
  await lights(page, [4, 5, 6]);
  await tabTo('.viewport');
  const { scale } = await transform(page);
  await page.keyboard.press('+');
  expect((await transform(page)).scale).toBeCloseTo(1.3 * scale);
  await page.keyboard.press('ArrowLeft');
  await shows(page, ':focus .name', ['SortMergeJoin']);
  await page.keyboard.press('ArrowLeft');
  const name = await page.locator(':focus .name').textContent();
  await page.keyboard.press('Enter');
  await shows(page, '.details h2', [name]);
  expect(name).not.toBe('SortMergeJoin');
});

test("it follows the system's light or dark, until told otherwise", async () => {
  const page = await pageOf({ 'a.sql': TWICE }, { colorScheme: 'dark' });
  const paper = () => page.locator('.side').evaluate((side) => getComputedStyle(side).backgroundColor);
  await eventually(paper, 'rgb(22, 27, 34)');
  await press(page, 'Light / dark');
  await eventually(paper, 'rgb(255, 255, 255)');
});

test('what the plan rests on has a tab of its own', async () => {
  const page = await open(run(['--no-config', '--format', 'html', '-e', 'SELECT a FROM guessed']).stdout);
  await press(page, 'Assumptions');
  await shows(page, '.assumptions li', expect.arrayContaining([expect.stringContaining('guessed')]));
});
