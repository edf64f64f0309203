import { readdirSync, readFileSync } from 'node:fs';
import { KNOWN_SETTINGS } from '../../src/session/index.js';

test('every setting that is defined is known', () => {
  const files = readdirSync('src/support/settings').filter((file) => !['known.ts', 'setting.ts'].includes(file));
  const keys = files.flatMap((file) =>
    Object.values(require(`../../src/support/settings/${file}`)).map(({ key }) => key),
  );
  expect(keys.sort()).toEqual([...KNOWN_SETTINGS.keys()].sort());
});

test('docs/settings.md lists them as they are; scripts/settings-doc.js rewrites it', () => {
  const rows = Array.from(
    readFileSync('docs/settings.md', 'utf8').matchAll(/^\| `(spark\S+)` \| `?(.*?)`? \| (.*) \|$/gm),
    (match) => match.slice(1),
  );
  expect(rows.sort()).toEqual(
    [...KNOWN_SETTINGS.values()].map(({ key, defaultText, doc }) => [key, defaultText, doc]).sort(),
  );
});
