// A wheel whose one script is the executable: https://packaging.python.org/specifications/binary-distribution-format/
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { zipSync } from 'fflate';

const UNIX = 3;
const [PLAIN, EXECUTABLE] = [0o100644, 0o100755];

const lines = (items) => Buffer.from(`${items.join('\n')}\n`);
const recordOf = ([name, bytes]) =>
  `${name},sha256=${createHash('sha256').update(bytes).digest('base64url')},${bytes.length}`;

/** Writes it beside the executable, and returns its path. */
export function writeWheel({ executable, licences, platform }) {
  const { name, version, description, keywords } = JSON.parse(readFileSync('package.json', 'utf8'));
  const module = name.replaceAll('-', '_');
  const tag = `py3-none-${platform}`;
  const info = `${module}-${version}.dist-info`;
  const script = `${module}-${version}.data/scripts/${basename(executable)}`;
  const files = [
    [script, readFileSync(executable)],
    [`${module}/__init__.py`, Buffer.alloc(0)],
    [`${module}/__main__.py`, readFileSync('scripts/package/__main__.py')],
    ...licences.map((path) => [`${info}/licenses/${basename(path)}`, readFileSync(path)]),
    [
      `${info}/METADATA`,
      lines([
        'Metadata-Version: 2.4',
        `Name: ${name}`,
        `Version: ${version}`,
        `Summary: ${description}`,
        `Keywords: ${keywords.join(',')}`,
        'Requires-Python: >=3.8',
        ...licences.map((path) => `License-File: ${basename(path)}`),
      ]),
    ],
    [`${info}/WHEEL`, lines(['Wheel-Version: 1.0', `Generator: ${name}`, 'Root-Is-Purelib: false', `Tag: ${tag}`])],
  ];
  files.push([`${info}/RECORD`, lines([...files.map(recordOf), `${info}/RECORD,,`])]);
  const entries = files.map(([path, bytes]) => [
    path,
    [bytes, { os: UNIX, attrs: (path === script ? EXECUTABLE : PLAIN) << 16 }],
  ]);
  const path = join(dirname(executable), `${module}-${version}-${tag}.whl`);
  writeFileSync(path, zipSync(Object.fromEntries(entries)));
  return path;
}
