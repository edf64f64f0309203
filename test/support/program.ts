import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

export const PROJECT = join(__dirname, '../..');
export const PROGRAM = join(PROJECT, 'bin/cte-explain');

/** Tests must behave the same when they themselves run under GitHub Actions. */
export const ENVIRONMENT = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(GITHUB_|CTE_EXPLAIN_|NO_COLOR)/.test(name)),
);

/** Runs the built program. `flags` are Node's own. */
export function run(args, { cwd = PROJECT, env = {}, input = '', flags = [] } = {}) {
  const options = { cwd, input, env: { ...ENVIRONMENT, ...env }, encoding: 'utf8', maxBuffer: 2 ** 28 };
  const { status, stdout, stderr } = spawnSync(process.execPath, [...flags, PROGRAM, ...args], options);
  return { status, stdout, stderr };
}

export function jsonLines(text) {
  return text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}
