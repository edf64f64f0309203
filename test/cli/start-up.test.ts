import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { folderWith } from '../support/folder.js';
import { ENVIRONMENT, PROGRAM, PROJECT, run } from '../support/program.js';

const EXAMPLE = join(PROJECT, 'fixtures/recomputed-cte.sql');

test("a short run loads no script but the core, and none of Node's heavy modules", () => {
  const probe = `
    const fs = require('fs'), { readFileSync } = fs, read = [];
    fs.readFileSync = (path, ...rest) => (read.push(String(path)), readFileSync(path, ...rest));
    process.on('exit', () => fs.writeSync(2, JSON.stringify({ read, modules: process.moduleLoadList })));`;
  const flags = ['--require', join(folderWith({ 'probe.cjs': probe }), 'probe.cjs')];
  const { read, modules } = JSON.parse(run(['--no-config', EXAMPLE], { flags }).stderr);
  const scripts = read.flatMap((path) => /dist.(?:command.)?([\w-]+\.c?js)$/.exec(path)?.[1] ?? []);
  expect(scripts.sort()).toEqual(['core.js', 'main.js', 'rolldown-runtime.js']);
  expect(
    modules.filter((name) => /^NativeModule (net|tty|child_process|worker_threads|crypto|zlib)$/.test(name)),
  ).toEqual([]);
});

test('a pipe that does not block still gets all the output', () => {
  const cwd = folderWith({ 'a.sql': `SELECT '${'x'.repeat(500_000)}' AS a`, 'unblock.cjs': 'process.stdout' });
  const { stdout } = spawnSync(
    'sh',
    ['-c', `"$0" -r ./unblock.cjs "$1" a.sql | (sleep 1; cat)`, process.execPath, PROGRAM],
    {
      cwd,
      encoding: 'utf8',
      maxBuffer: 2 ** 24,
    },
  );
  expect([stdout.length > 500_000, stdout === run(['a.sql'], { cwd }).stdout]).toEqual([true, true]);
});

// A debug build has no code cache.
(existsSync(join(PROJECT, 'dist/command/rehearsal')) ? describe : describe.skip)('under another Node', () => {
  function installation() {
    const root = folderWith({});
    for (const part of ['bin', 'dist/command'])
      cpSync(join(PROJECT, part), join(root, part), { recursive: true, filter: (path) => !path.endsWith('.cache') });
    const folder = join(root, 'cache/cte-explain');
    const explain = (env = {}) => {
      const options = {
        cwd: PROJECT,
        env: { ...ENVIRONMENT, XDG_CACHE_HOME: join(root, 'cache'), ...env },
        encoding: 'utf8',
      };
      const { status, stdout, stderr } = spawnSync(process.execPath, [join(root, 'bin/cte-explain'), EXAMPLE], options);
      expect({ status, stdout, stderr }).toEqual(run([EXAMPLE]));
    };
    return { root, folder, explain };
  }

  test('the first run leaves a code cache, which the next one keeps', () => {
    const { folder, explain } = installation();
    const files = () => readdirSync(folder).map((name) => [name, statSync(join(folder, name)).mtimeMs]);
    explain();
    const first = files();
    expect(first).toEqual([[expect.stringMatching(/\.cache$/), expect.any(Number)]]);
    explain();
    expect(files()).toEqual(first);
    writeFileSync(join(folder, first[0][0]), 'damaged');
    explain();
  });

  test('it does without where the folder is open to others, cannot be made, or is not wanted', () => {
    const { root, folder, explain } = installation();
    explain({ NODE_DISABLE_COMPILE_CACHE: '1' });
    expect(existsSync(folder)).toBe(false);
    mkdirSync(folder, { recursive: true });
    chmodSync(folder, 0o777);
    explain();
    expect(readdirSync(folder)).toEqual([]);
    rmSync(join(root, 'cache'), { recursive: true });
    writeFileSync(join(root, 'cache'), '');
    explain();
  });
});
