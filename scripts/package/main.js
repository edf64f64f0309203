// Writes out/: the standalone executable, the licences that go with it, and a Python wheel of both. Run it after a build.
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { writeExecutable } from './executable.js';
import { platformTag } from './platform-tag.js';
import { writeWheel } from './wheel.js';

process.chdir(fileURLToPath(new URL('../..', import.meta.url)));

function nodeLicence() {
  const places = ['LICENSE', '../LICENSE', '../share/doc/node/LICENSE', '../share/doc/nodejs/LICENSE'];
  const path = places.map((place) => join(dirname(process.execPath), place)).find(existsSync);
  if (!path)
    throw new Error("Node's LICENSE must go with the executable, and is not found. Use a build from nodejs.org.");
  return path;
}

const platform = platformTag();
const executable = `out/cte-explain${process.platform === 'win32' ? '.exe' : ''}`;
const licences = {
  'out/NODE-LICENSE.txt': nodeLicence(),
  'out/THIRD-PARTY-NOTICES.txt': 'dist/THIRD-PARTY-NOTICES.txt',
};
rmSync('out', { recursive: true, force: true });
mkdirSync('out');
for (const [copy, original] of Object.entries(licences)) copyFileSync(original, copy);

const scratch = mkdtempSync(join(tmpdir(), 'executable-'));
try {
  writeExecutable(executable, scratch);
} finally {
  rmSync(scratch, { recursive: true });
}
console.log(executable);
console.log(writeWheel({ executable, licences: Object.keys(licences), platform }));
