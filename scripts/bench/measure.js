import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

// Node reads this file of certificates at every start.
const { NODE_EXTRA_CA_CERTS: _certificates, ...env } = process.env;

function run([program, ...args]) {
  const start = performance.now();
  const { status, stderr, error } = spawnSync(program, args, {
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
  });
  return { ms: performance.now() - start, status, stderr: error?.message ?? stderr };
}

/** The median wall time of a whole process, in milliseconds. */
export function median(command, runs, expectedStatus = 0) {
  const times = Array.from({ length: runs }, () => {
    const { ms, status, stderr } = run(command);
    if (status !== expectedStatus)
      throw new Error(`${command.slice(0, 6).join(' ')} exited with ${status}\n${stderr.slice(-500)}`);
    return ms;
  });
  return times.sort((a, b) => a - b)[runs >> 1];
}

export const ours = (...args) => [process.execPath, inProject('bin/cte-explain'), '--no-config', ...args];

/** The peak resident memory of a Node command, in MB. */
export function peakMemory([node, ...args]) {
  const probe = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';
  return (
    Number(
      run([node, '--import', probe, ...args])
        .stderr.trim()
        .split('\n')
        .at(-1),
    ) / 1024
  );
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
