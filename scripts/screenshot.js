// Writes docs/page.png, the README's picture of the HTML page.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { launchChromium } from './chromium.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const args = ['bin/cte-explain', '--format', 'html', 'fixtures/recomputed-cte.sql'];
const html = execFileSync(process.execPath, args, { encoding: 'utf8' });
const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1400, height: 500 } });
await page.setContent(html);
await page.locator('.box').first().waitFor();
await page.screenshot({ path: 'docs/page.png' });
await browser.close();
