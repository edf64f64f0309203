// Whatever the SQL holds is shown as text, and the page loads nothing.
import { counts, eventually, pageOf, press, shows, takeTroubles } from './pages.js';
import { TWICE } from './queries.js';

const MARKUP = '</script><!--<img src=x onerror=alert(1)><h6>&amp;';

test('markup in a name, a literal, a comment or a path stays text', async () => {
  const name = `\`${MARKUP}\``;
  const sql = `${TWICE.replaceAll('spend', name).replace('paid', MARKUP)} /* ${MARKUP} */ AND amount > 0`;
  const page = await pageOf({ '<h6>.sql': sql, 'wrong.sql': `SELECT ${name} FROM purchases` });
  const staysText = () => counts(page, 'h6, img', 0);
  await shows(page, '.row .subject', [MARKUP]);
  await staysText();
  await page.locator('.row').click();
  await shows(page, '.line', sql.split('\n'));
  await shows(page, '.owner', [MARKUP, MARKUP]);
  await eventually(() => page.title(), '<h6>.sql:1 · cte-explain');
  await page.locator('.step.scan.repeated').first().click();
  await shows(page, '.details dd', expect.arrayContaining([`(state = ${MARKUP})`]));
  await staysText();
  await press(page, 'Text');
  await shows(page, '.plain', [expect.stringContaining(MARKUP)]);
  await staysText();
});

test('characters that would hide or reorder text are spelled out, and others are kept', async () => {
  const page = await pageOf({ 'a.sql': "SELECT 'a\u202eb\u001b',\r\n\t'größe 価格 🙂' FROM purchases" });
  await shows(page, '.line', ["SELECT 'a\\u202eb\\u001b',", "\t'größe 価格 🙂' FROM purchases"]);
});

test("the page's policy lets no other script run, and nothing be fetched", async () => {
  const page = await pageOf({ 'a.sql': TWICE });
  const outcome = await page.evaluate(async () => {
    document.body.appendChild(document.createElement('script')).textContent = 'window.hasRun = true';
    const fetched = await fetch('data:,x').then(
      () => true,
      () => false,
    );
    return { hasRun: window.hasRun ?? false, fetched };
  });
  expect(outcome).toEqual({ hasRun: false, fetched: false });
  expect(takeTroubles()).toContainEqual(expect.stringContaining('Content Security Policy'));
});
