// Makes the HTML page of a project of 1,000 models, and times Chromium opening it. See docs/formats.md.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { launchChromium } from '../chromium.js';
import { inProject, ours, printTable } from './measure.js';

const MODELS = 1000;
const RUNS = 5;
const SUITE = inProject('test/suites/models');

function pageIn(folder) {
  const names = readdirSync(SUITE).filter((name) => name.endsWith('.sql') && name !== 'schema.sql');
  mkdirSync(join(folder, 'models'));
  for (let index = 0; index < MODELS; index++) {
    const name = names[index % names.length];
    copyFileSync(join(SUITE, name), join(folder, 'models', `${index}-${name}`));
  }
  const [node, ...args] = ours('--schema', join(SUITE, 'schema.sql'), '--format', 'html', 'models');
  return execFileSync(node, args, { cwd: folder, maxBuffer: 2 ** 30 });
}

/** Each time ends once the browser has painted what was waited for. */
async function timesOf(browser, url) {
  const page = await browser.newPage();
  const timed = async (action, selector) => {
    const start = performance.now();
    await action();
    await page.waitForFunction((wanted) => document.querySelector(wanted), selector);
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
    return performance.now() - start;
  };
  const opening = await timed(() => page.goto(url), '.row');
  const drawing = await timed(() => page.evaluate(() => document.querySelector('.row').click()), '.box');
  await page.close();
  return [opening, drawing];
}

const folder = mkdtempSync(join(tmpdir(), 'bench-'));
try {
  const [html, file] = [pageIn(folder), join(folder, 'page.html')];
  writeFileSync(file, html);
  const browser = await launchChromium();
  const runs = [];
  for (let run = 0; run < RUNS; run++) runs.push(await timesOf(browser, pathToFileURL(file).href));
  await browser.close();
  const median = (step) =>
    `${runs
      .map((times) => times[step])
      .sort((a, b) => a - b)
      [RUNS >> 1].toFixed(0)} ms`;
  printTable([
    ['Models', 'File', 'To open', 'To draw the worst statement'],
    [`${MODELS}`, `${(html.length / 1e6).toFixed(1)} MB`, median(0), median(1)],
  ]);
} finally {
  rmSync(folder, { recursive: true });
}
