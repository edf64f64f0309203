import { execFileSync } from 'node:child_process';

const REWRITTEN = [
  '({ ...a })',
  '({ ...a, y: 3, })',
  '({ ...a, ...b, x: 0, z, ...(z && { w: 1 }), ...undefined })',
  '({ ...{ ...a, y: 5 }, inner: { ...b }, ["k" + z]: 1 })',
  '({ /* first */ ...(z ? a : b), /* é, ☃ */ text: "é☃😀", ...b })',
  'list.flatMap((n, index) => (n > 1 ? [n, [index]] : n))',
  'list.flatMap((n) => [[n]]).flat().map((n) => ({ ...a, n }))',
  '(z ? list : []).flatMap((n) => [n, n])',
  '(() => { return[list, list].flat() })()',
  'list\n  .filter(Boolean)\n  .flatMap((n) => list.flatMap((m) => (m < n ? [] : [m * n])))',
];
const KEPT = ['({ x: 0, ...a })', '[...list]', '[[list]].flat(2)', 'a.none?.list.flat()', 'a.none?.flatMap(String)'];

// The parser is a native module, which Jest cannot load.
const script = `import { fasterBuiltins, withFasterBuiltins } from './scripts/faster-builtins.js';
const helper = fasterBuiltins.load.handler().replace('export ', '');
const inputs = 'const a = { x: 1, y: 2 }, b = { y: 4 }, z = 7, list = [1, 2, 3];';
const valueOf = (code) => JSON.stringify(new Function(helper + inputs + 'return (' + code + ')')());
const rows = ${JSON.stringify([...REWRITTEN, ...KEPT])}.map((code) => {
  const faster = withFasterBuiltins(code);
  return [code, { faster, before: valueOf(code), after: valueOf(faster) }];
});
console.log(JSON.stringify(rows));`;
const results = new Map(JSON.parse(execFileSync(process.execPath, ['--input-type=module'], { input: script })));

test.each(REWRITTEN)('%s is rewritten, and has the same value with its keys in the same order', (code) => {
  const { faster, before, after } = results.get(code);
  expect(faster).not.toMatch(/\{ *\.\.\.|\.flat/);
  expect(after).toBe(before);
});

test.each(KEPT)('%s is kept', (code) => {
  expect(results.get(code).faster).toBe(code);
});
