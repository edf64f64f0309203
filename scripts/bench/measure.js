import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

// Node reads this file of certificates at every start.
const { NODE_EXTRA_CA_CERTS: _certificates, ...env } = process.env;

export const ms = (time) => `${time.toFixed(0)} ms`;

function timeOf([program, ...args], expectedStatus) {
  const start = performance.now();
  const { status, stderr, error } = spawnSync(program, args, { env, stdio: ['ignore', 'ignore', 'pipe'] });
  if (status === expectedStatus) return performance.now() - start;
  throw new Error(
    `${program} ${args.slice(0, 5).join(' ')} exited with ${status}\n${`${error ?? stderr}`.slice(-500)}`,
  );
}

/** The median wall times of whole processes that run in turn, in milliseconds. An absent command has none. */
export function medians(commands, runs, expectedStatus = 0) {
  const rounds = Array.from({ length: runs }, () => commands.map((one) => one && timeOf(one, expectedStatus)));
  return commands.map((one, index) =>
    one ? rounds.map((times) => times[index]).sort((a, b) => a - b)[runs >> 1] : undefined,
  );
}

export const median = (one, runs, expectedStatus) => medians([one], runs, expectedStatus)[0];

export const command = (args, checkout = inProject('')) => [
  process.execPath,
  join(checkout, 'bin/cte-explain'),
  '--no-config',
  ...args,
];

/** The peak resident memory of a Node command in MB, and its output in kB. */
export function footprint([node, ...args]) {
  const probe = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';
  const { stdout, stderr } = spawnSync(node, ['--import', probe, ...args], { env, maxBuffer: 2 ** 30 });
  const peak = Number(`${stderr}`.trim().split('\n').at(-1));
  return { memory: Math.round(peak / 1024), output: Math.round(stdout.length / 1000) };
}

export function printTable(rows) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  for (const row of rows)
    console.log(
      row
        .map((cell, column) => (column === 0 ? cell.padEnd(widths[column]) : cell.padStart(widths[column])))
        .join('  '),
    );
  console.log();
}
