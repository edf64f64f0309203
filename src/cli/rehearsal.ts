import { list } from '../sources/files.js';
import { runProgram } from './program.js';
import type { Terminal } from './terminal.js';

const NO_SCHEMA = `WITH c AS (SELECT k, sum(v) AS s FROM t WHERE day = '2026-01-01' GROUP BY k)
SELECT u.name, c.s FROM c LEFT JOIN u ON u.k = c.k WHERE c.s > 1 ORDER BY 2`;

/** Runs what a short run needs, with no output, so that V8 has compiled it when a code cache is taken. */
export async function rehearse(folder: string): Promise<void> {
  const errors: string[] = [];
  const terminal: Terminal = {
    colour: { out: false, err: false },
    isInteractive: false,
    columns: () => undefined,
    input: async () => undefined,
    out() {},
    err: (text) => errors.push(text),
    progress() {},
    catchInterrupt() {},
    pause: async () => 'open',
  };
  // One by one, since a run of several files starts threads if it is slow.
  for (const input of [['-e', NO_SCHEMA], ...list(folder).files.map((file) => [file])])
    if ((await runProgram(['--no-config', ...input], terminal)) !== 0) throw new Error(errors.join(''));
}
