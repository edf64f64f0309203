// Makes the HTML page of a project of 1,000 models, and times Chromium opening it. See docs/formats.md.
// Given a file, it keeps the page there, and uses it again the next time.
import { execFileSync } from 'node:child_process';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { launchChromium } from '../chromium.js';
import { command, inProject, ms, printTable } from './measure.js';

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
  // The suite's dates suit the clock that it was recorded with.
  const options = ['--schema', join(SUITE, 'schema.sql'), '--now', '2100-01-01', '--format', 'html'];
  const [node, ...args] = command([...options, 'models']);
  return execFileSync(node, args, { cwd: folder, maxBuffer: 2 ** 30 });
}

/** The wall time of each step until it is painted, and the processor time that all of the browser spends on it. */
async function timesOf(browser, url) {
  const page = await browser.newPage();
  const session = await browser.newBrowserCDPSession();
  const processes = async () => (await session.send('SystemInfo.getProcessInfo')).processInfo;
  const timed = async (action, selector) => {
    const before = new Map((await processes()).map(({ id, cpuTime }) => [id, cpuTime]));
    const start = performance.now();
    await action();
    await page.waitForFunction((wanted) => document.querySelector(wanted), selector);
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
    const wall = performance.now() - start;
    return [
      wall,
      (await processes()).reduce((sum, { id, cpuTime }) => sum + 1000 * (cpuTime - (before.get(id) ?? 0)), 0),
    ];
  };
  const opening = await timed(() => page.goto(url), '.row');
  const drawing = await timed(() => page.evaluate(() => document.querySelector('.row').click()), '.box');
  await page.close();
  return [...opening, ...drawing];
}

const folder = mkdtempSync(join(tmpdir(), 'bench-'));
try {
  const file = process.argv[2] ?? join(folder, 'page.html');
  if (!existsSync(file)) writeFileSync(file, pageIn(folder));
  const browser = await launchChromium();
  const runs = [];
  for (let run = 0; run < RUNS; run++) runs.push(await timesOf(browser, pathToFileURL(file).href));
  await browser.close();
  const median = (step) => ms(runs.map((times) => times[step]).sort((a, b) => a - b)[RUNS >> 1]);
  console.log(`The file has ${(statSync(file).size / 1e6).toFixed(1)} MB.`);
  printTable([
    ['Step', 'Wall time', 'Processor time'],
    ['Open the page', median(0), median(1)],
    ['Draw the worst statement', median(2), median(3)],
  ]);
} finally {
  rmSync(folder, { recursive: true });
}
