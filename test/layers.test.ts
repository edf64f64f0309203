import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';

const LAYERS =
  'support tree types syntax parser ir functions catalog cte infer sources analyzer optimizer physical explain report session project golden fix formats cli'.split(
    ' ',
  );

const files = readdirSync('src', { recursive: true }).filter((file) => file.endsWith('.ts'));
const layerOf = (file) => file.split(sep)[0];
const importsOf = (file) =>
  Array.from(readFileSync(join('src', file), 'utf8').matchAll(/(?:from |import\()'([^']+)'/g), (match) => match[1]);

test('every folder of src is a layer', () => {
  expect(LAYERS).toEqual(expect.arrayContaining(readdirSync('src')));
});

test('a layer imports only from itself and those before it', () => {
  const upward = files.flatMap((file) =>
    importsOf(file)
      .filter(
        (path) =>
          path.startsWith('.') && LAYERS.indexOf(layerOf(join(dirname(file), path))) > LAYERS.indexOf(layerOf(file)),
      )
      .map((path) => `${file} imports ${path}`),
  );
  expect(upward).toEqual([]);
});

test('only sources, project, golden, fix and cli touch files', () => {
  const touching = files.filter((file) => importsOf(file).some((path) => path.startsWith('node:fs')));
  expect([...new Set(touching.map(layerOf))].sort()).toEqual(['cli', 'fix', 'golden', 'project', 'sources']);
});
