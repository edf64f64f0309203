import { Session } from '../../src/session/index.js';
import { run } from '../support/program.js';
import { parseError } from './support.js';

const repeated = (count, item, separator) => Array.from({ length: count }, (_, index) => item(index)).join(separator);

test.each([
  ['parentheses', `SELECT ${'('.repeat(2001)}1${')'.repeat(2001)}`, 'NESTING'],
  ['nested types', `SELECT NULL::${'ARRAY<'.repeat(2001)}INT${'>'.repeat(2001)}`, 'NESTING'],
  ['parts of a name', `SELECT a${'.b'.repeat(1000)}`, 'NESTING'],
  ['joins', `SELECT 1 FROM t${' JOIN t'.repeat(502)}`, 'NESTING'],
  ['characters in a name', `SELECT ${'x'.repeat(10_001)}`, 'STATEMENT_SIZE'],
  ['characters in a non-ASCII name', `SELECT ${'é'.repeat(9_000_000)}`, 'STATEMENT_SIZE'],
  ['digits', `SELECT ${'1'.repeat(1_000_000)}x`, 'STATEMENT_SIZE'],
  ['decimals', `SELECT 0.${'1'.repeat(1_000_000)}`, 'STATEMENT_SIZE'],
  ['tokens', `SELECT 1${',1'.repeat(500_000)}`, 'STATEMENT_SIZE'],
  ['characters', `SELECT '${'x'.repeat(10_000_000)}', 1; SELECT 2`, 'STATEMENT_SIZE'],
  [
    'repeats of a CASE subject',
    `SELECT ${'CASE '.repeat(40)}a${' WHEN 1 THEN 2 WHEN 3 THEN 4 END'.repeat(40)}`,
    'STATEMENT_SIZE',
  ],
])('too many %s', (_, sql, limit) => {
  expect(parseError(sql).condition).toBe(`LIMIT_EXCEEDED.${limit}`);
});

// These are deeper than the stack of a test, so they go through the command, which has a larger one.
test.each([
  ['operators', `SELECT 1${' + 1'.repeat(10_002)}`],
  ['clauses', `SELECT 1${' |> LIMIT 1'.repeat(5002)}`],
  ['UNIONs', `SELECT 1${' UNION ALL SELECT 1'.repeat(20_002)}`],
])('too long a chain of %s', (_, input) => {
  const { status, stderr } = run(['--no-config'], { input });
  expect(status).toBe(2);
  expect(stderr).toContain('error[LIMIT_EXCEEDED.NESTING]');
});

// V8 enters this state by itself once a process has compiled much code, as a test worker or a server does.
test.each([
  ['a word', `SELECT ${'x'.repeat(9_000_000)}`, 'LIMIT_EXCEEDED.STATEMENT_SIZE'],
  ['a number', `SELECT ${'1'.repeat(9_000_000)}`, 'LIMIT_EXCEEDED.STATEMENT_SIZE'],
  ['a variable name', `SELECT \${${'x'.repeat(9_000_000)}}`, 'LIMIT_EXCEEDED.STATEMENT_SIZE'],
  ['blank space', `${' '.repeat(9_000_000)}SELECT 1`, undefined],
])('%s of megabytes needs no stack when V8 does not optimize regular expressions', (_, input, condition) => {
  const { stdout } = run(['--no-config', '--format', 'json'], { input, flags: ['--no-regexp-optimization'] });
  expect(JSON.parse(stdout).error?.condition).toBe(condition);
});

test('a variable cannot double itself without end', () => {
  // biome-ignore lint/suspicious/noTemplateCurlyInString: this is the syntax of SQL variables
  const doubling = 'SET a = ${a}${a};';
  const [{ error }] = Session.builder()
    .build()
    .explain(`SET a = x; ${doubling.repeat(40)}`);
  expect(error.condition).toBe('LIMIT_EXCEEDED.STATEMENT_SIZE');
});

test('guessed columns cannot double without end', () => {
  const ctes = repeated(40, (index) => `c${index + 1} AS (SELECT * FROM c${index} a, c${index} b)`, ', ');
  const [{ error }] = Session.builder().infer().build().explain(`WITH ${ctes} TABLE c40`);
  expect(error.condition).toBe('LIMIT_EXCEEDED.COLUMNS');
});
