// Installs the committed project elsewhere, from its tarball and from git, and uses it there as a command and a library.
import assert from 'node:assert';
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), 'package-'));
const run = (cwd, program, ...args) =>
  execFileSync(program, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });

function check(name, specifier) {
  const project = join(scratch, name);
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{ "type": "module", "private": true }');
  run(project, 'npm', 'install', '--no-audit', '--no-fund', specifier);

  copyFileSync(join(root, 'fixtures/recomputed-cte.sql'), join(project, 'query.sql'));
  const explain = (...args) => run(project, 'node_modules/.bin/cte-explain', ...args, 'query.sql');
  assert.match(explain(), /^== Physical Plan ==.*computed 2 times/s);
  assert.match(
    explain('--extension', 'node_modules/cte-explain/examples/share-costly-ctes.mjs'),
    /materialized: forced/,
  );

  copyFileSync(join(root, 'test/package/consumer.ts'), join(project, 'consumer.ts'));
  run(
    project,
    join(root, 'node_modules/.bin/tsc'),
    '--strict',
    '--module',
    'nodenext',
    '--target',
    'es2023',
    'consumer.ts',
  );
  run(project, process.execPath, 'consumer.js');
  console.log(`Installed from ${name}: the command and the library work.`);
}

try {
  run(root, 'npm', 'pack', '--silent', '--pack-destination', scratch);
  check('tarball', join(scratch, readdirSync(scratch)[0]));
  check('git', `git+${pathToFileURL(root)}`);
} finally {
  rmSync(scratch, { recursive: true });
}
