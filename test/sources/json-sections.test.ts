import { join } from 'node:path';
import fc from 'fast-check';
import { JsonSections } from '../../src/sources/json-sections.js';
import { folderWith } from '../support/folder.js';

const opened = (text) => new JsonSections(join(folderWith({ 'a.json': text }), 'a.json'));
const read = (file, section) => Array.from(file.members(section), ([key, { value }]) => [key, value]);

test('members are those that JSON.parse gives', () => {
  const members = fc.dictionary(fc.string({ unit: fc.constantFrom(...'a"\\{}[],:é😀') }), fc.jsonValue());
  fc.assert(
    fc.property(members, fc.jsonValue(), fc.constantFrom(0, 2), (nodes, other, indent) => {
      const text = JSON.stringify({ other, empty: {}, nodes, last: [other] }, null, indent);
      const file = opened(text);
      expect(read(file, 'nodes')).toEqual(Object.entries(JSON.parse(text).nodes));
      expect([...read(file, 'empty'), ...read(file, 'last')]).toEqual([]);
    }),
  );
});

test.each(['', 'x'])('an escape may straddle two chunks', (shift) => {
  const nodes = { a: shift + '"'.repeat(600_000), b: 1 };
  expect(read(opened(`\ufeff${JSON.stringify({ nodes })}`), 'nodes')).toEqual(Object.entries(nodes));
});

test.each(['', '{"nodes": {"a": "}}', '{"nodes": {"a": nope}}'])('%j is refused', (text) => {
  expect(() => read(opened(text), 'nodes')).toThrow(/a\.json: This is not valid JSON/);
});
