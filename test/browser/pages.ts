// Opens the command's own output in Chromium, from a file. A test fails if its page logs an error or asks for anything.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser } from 'playwright-core';
import { launchChromium } from '../../scripts/chromium.js';
import { folderWith } from '../support/folder.js';
import { run } from '../support/program.js';

export const SCHEMA = readFileSync('fixtures/schema.sql', 'utf8');

let browser: Browser;
let troubles = [];
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());
afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  expect(takeTroubles()).toEqual([]);
});

export function takeTroubles() {
  const taken = troubles;
  troubles = [];
  return taken;
}

export async function open(html, options = {}) {
  const url = pathToFileURL(join(folderWith({ 'page.html': html }), 'page.html')).href;
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, ...options });
  page.on('pageerror', (error) => troubles.push(error.message));
  page.on('console', (message) => troubles.push(message.text()));
  page.on('request', (request) => request.url().startsWith(url) || troubles.push(`asked for ${request.url()}`));
  await page.goto(url);
  await page.locator('.box, .sheet').first().waitFor();
  return page;
}

/** The page for these files, with the tables of fixtures/schema.sql. */
export function pageOf(files, options) {
  const cwd = folderWith({ 'schema.sql': SCHEMA, ...files });
  return open(run(['--format', 'html', '--schema', 'schema.sql', '.'], { cwd }).stdout, options);
}

/** Waits for the page to draw what the last action asked for. */
export async function eventually(read, expected) {
  for (let tries = 0; tries < 100; tries++) {
    try {
      return expect(await read()).toEqual(expected);
    } catch {
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
  }
  return expect(await read()).toEqual(expected);
}

export const shows = (page, selector, texts) => eventually(() => page.locator(selector).allTextContents(), texts);
export const counts = (page, selector, count) => eventually(() => page.locator(selector).count(), count);
export const lights = (page, lines) =>
  eventually(
    () => page.locator('.line.lit').evaluateAll((all) => all.map(({ dataset }) => Number(dataset.line))),
    lines,
  );
export const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
