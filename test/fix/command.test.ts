import { spawnSync } from 'node:child_process';
import { chmodSync, lstatSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { replaceFile } from '../../src/fix/write.js';
import { PROGRAM, run } from '../support/program.js';
import { BODY, folder, query, SCHEMA, SHARED } from './fixing.js';

test('prints a diff, explains it on standard error, and changes no file', () => {
  const { fix, read } = folder({ 'q.sql': `${query()}\n` });
  expect(fix(...SCHEMA, 'q.sql')).toEqual({
    status: 0,
    stdout: `--- a/q.sql\n+++ b/q.sql\n@@ -1,1 +1,1 @@\n-${query()}\n+${query(SHARED)}\n`,
    stderr:
      'q.sql:1: fix: spend: computed once in place of 2 times; the statement has 2 scans in place of 3.\n' +
      '1 change proposed for 1 file. Pass --write to apply.\n',
  });
  expect(read('q.sql')).toBe(`${query()}\n`);
});

const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
const lines = (sql, comment) =>
  `-- ${comment}\n${sql.replace(' FROM purchases', `\n/* ${comment} */ FROM purchases`)};\n`;
/** Each makes the bytes of a file from a query. */
const SAVED = {
  'no final line break.sql': (sql) => Buffer.from(sql),
  'crlf.sql': (sql) => Buffer.from(lines(sql, 'a').replaceAll('\n', '\r\n')),
  'mixed-endings.sql': (sql) => Buffer.from(lines(sql, 'a').replace('\n', '\r\n')),
  'cr.sql': (sql) => Buffer.from(lines(sql, 'a').replaceAll('\n', '\r')),
  'bom.sql': (sql) => Buffer.from(`\ufeff${sql}\n`),
  'größe.sql': (sql) => Buffer.from(lines(sql, 'größe 売上 🙂')),
  'latin1.sql': (sql) => Buffer.from(lines(sql, 'größe é\xf0\x9f'), 'latin1'),
  'utf16le.sql': (sql) => utf16(lines(sql, 'größe 🙂')),
  'utf16be.sql': (sql) => utf16(lines(sql, 'größe 🙂')).swap16(),
};
const saved = (sql) => Object.fromEntries(Object.entries(SAVED).map(([name, save]) => [`sql/${name}`, save(sql)]));

test.each([
  ['--write', '"$0" fix --write "$@"'],
  ['git apply', '"$0" fix "$@" | git apply'],
  ['patch', '"$0" fix "$@" | patch -p1'],
])('%s keeps every other byte, however the file was saved', (_, command) => {
  const { root, bytes } = folder(saved(query()));
  const shell = spawnSync('bash', ['-o', 'pipefail', '-c', command, PROGRAM, ...SCHEMA, 'sql'], { cwd: root });
  expect([shell.status, `${shell.stderr}`]).toEqual([0, expect.stringContaining('9 changes')]);
  for (const [name, expected] of Object.entries(saved(query(SHARED))))
    expect([name, bytes(name).toString('latin1')]).toEqual([name, expected.toString('latin1')]);
});

test('copies that differ in bytes that are not UTF-8 are not taken for one', () => {
  const body = (state) => BODY.replace('GROUP', `WHERE state = '${state}' GROUP`);
  const sql = `SELECT amount FROM (${body('é')}) JOIN shoppers USING (shopper_id) WHERE amount > (SELECT avg(amount) FROM (${body('è')}))`;
  const { stdout, stderr } = folder({ 'q.sql': Buffer.from(sql, 'latin1') }).fix(...SCHEMA, 'q.sql');
  expect([stdout, stderr]).toEqual(['', expect.stringContaining('not UTF-8')]);
});

test('a folder with no SQL is an error', () => {
  expect(folder({ 'notes.txt': '' }).fix('.')).toMatchObject({ status: 2, stderr: expect.stringContaining('No SQL') });
});

test('writes through a link, once, and keeps the mode', () => {
  const { root, fix, read } = folder({ 'real/q.sql': query(), 'sql/other.sql': 'SELECT 1' });
  chmodSync(join(root, 'real/q.sql'), 0o750);
  symlinkSync('../real/q.sql', join(root, 'sql/link.sql'));
  expect(fix(...SCHEMA, 'sql', 'real').stdout.match(/^--- .*/gm)).toEqual(['--- a/real/q.sql']);
  expect(fix('--write', ...SCHEMA, 'sql').stderr).toContain('1 change written to 1 file.');
  expect(read('real/q.sql')).toBe(query(SHARED));
  expect(lstatSync(join(root, 'sql/link.sql')).isSymbolicLink()).toBe(true);
  expect(statSync(join(root, 'real/q.sql')).mode & 0o777).toBe(0o750);
  expect(readdirSync(join(root, 'real'))).toEqual(['q.sql']);
});

test('leaves a file that has changed since it was read', () => {
  const { root, read } = folder({ 'q.sql': 'newer' });
  const replace = () => replaceFile(join(root, 'q.sql'), Buffer.from('older'), Buffer.from('edited'));
  expect(replace).toThrow('something else wrote to it meanwhile');
  expect([read('q.sql'), readdirSync(root)]).toEqual(['newer', ['q.sql']]);
});

test('a statement that fails gives status 2, and the others are edited all the same', () => {
  const { fix, read } = folder({ 'q.sql': `SELECT nothing FROM purchases;\n${query()}` });
  const { status, stderr } = fix('--write', ...SCHEMA, 'q.sql', 'missing.sql');
  expect([status, stderr]).toEqual([2, expect.stringMatching(/UNRESOLVED_COLUMN.*PATH_NOT_FOUND.*2 errors/s)]);
  expect(read('q.sql')).toBe(`SELECT nothing FROM purchases;\n${query(SHARED)}`);
});

test('standard input gives a diff, and cannot be written', () => {
  expect(run(['fix', ...SCHEMA, '-'], { input: query() }).stdout).toContain(`+${query(SHARED)}`);
  expect(run(['fix', '--write', ...SCHEMA, '-'], { input: query() })).toMatchObject({ status: 2, stdout: '' });
});

test('says so when there is nothing to change', () => {
  expect(run(['fix', ...SCHEMA, '-e', BODY])).toEqual({ status: 0, stdout: '', stderr: 'Nothing to change.\n' });
});
