import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runProgram } from '../../src/cli/program.js';
import { folderWith } from '../support/folder.js';
import { PROJECT, run } from '../support/program.js';

export const SCHEMA = ['--schema', join(PROJECT, 'fixtures/schema.sql')];
export const BODY = 'SELECT shopper_id, sum(total) AS amount FROM purchases GROUP BY shopper_id';
export const NOTE = '/* always true, but makes Spark compute this CTE once */';
export const OPENING = 'SELECT * FROM (';
export const CLOSING = `) WHERE true OR rand(0) < 0 ${NOTE}`;
export const SHARED = OPENING + BODY + CLOSING;

/** The join filters one copy of `name`, so Spark computes it twice. */
export const readers = (name = 'spend') =>
  `SELECT full_name, amount FROM ${name} JOIN shoppers USING (shopper_id) WHERE amount > (SELECT avg(amount) FROM ${name})`;
export const query = (body = BODY) => `WITH spend AS (${body}) ${readers()}`;

export function folder(files) {
  const root = folderWith(files);
  return {
    root,
    bytes: (name) => readFileSync(join(root, name)),
    read: (name) => readFileSync(join(root, name), 'utf8'),
    fix: (...args) => run(['fix', ...args], { cwd: root }),
  };
}

/** Runs the command in this process, which is much quicker than starting one. */
async function fixHere(...args) {
  const streams = { stdout: '', stderr: '' };
  const status = await runProgram(['fix', '--no-config', ...args], {
    colour: { out: false, err: false },
    out: (text) => (streams.stdout += text),
    err: (text) => (streams.stderr += text),
    progress() {},
    catchInterrupt() {},
    pause: async () => 'open',
  });
  return { status, ...streams };
}

/** The text of a file after `fix --write`, and the notes. A second run must leave it as it is. */
export async function fixed(text, { name = 'q.sql', options = SCHEMA } = {}) {
  const { root, read } = folder({ [name]: text });
  const { status, stderr } = await fixHere('--write', ...options, join(root, name));
  expect(status === 0 ? '' : stderr).toBe('');
  const after = read(name);
  if (after !== text) expect(await fixHere(...options, join(root, name))).toMatchObject({ status: 0, stdout: '' });
  return { text: after, notes: stderr };
}

export const edited = async (text, how) => (await fixed(text, how)).text;

/** The notes for a file that must stay as it is. */
export async function declined(text, how) {
  const result = await fixed(text, how);
  expect(result.text).toBe(text);
  return result.notes;
}
