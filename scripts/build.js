// Generates the parser and bundles the command and the library into dist/. With --types, also writes declarations.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

// A fresh clone, or a global install from git, has no build tools yet.
if (!existsSync('node_modules/peggy')) {
  execFileSync('npm', ['ci', '--ignore-scripts', '--include=dev', '--global=false', '--no-audit', '--no-fund'], {
    stdio: ['ignore', 2, 2],
    shell: process.platform === 'win32',
  });
}
const { build } = await import('esbuild');

const PARSER = 'src/parser/generated.js';
if (!existsSync(PARSER) || statSync(PARSER).mtimeMs < statSync('grammar.pegjs').mtimeMs) {
  const { default: peggy } = await import('peggy');
  const allowedStartRules = ['Statement', 'ExpressionOnly', 'TypeOnly', 'ColumnsOnly', 'NameOnly'];
  writeFileSync(
    PARSER,
    peggy.generate(readFileSync('grammar.pegjs', 'utf8'), {
      output: 'source',
      format: 'es',
      grammarSource: 'grammar.pegjs',
      allowedStartRules,
    }),
  );
}

const common = { bundle: true, platform: 'node', target: 'node20', logLevel: 'warning' };
await Promise.all([
  build({ ...common, entryPoints: ['src/cli/main.ts'], outfile: 'dist/cli.cjs', format: 'cjs', sourcemap: 'linked' }),
  build({ ...common, entryPoints: ['src/session/index.ts'], outfile: 'dist/index.js', format: 'esm' }),
]);

if (process.argv.includes('--types')) {
  const options = ['--declaration', '--emitDeclarationOnly', '--outDir', 'dist/types'];
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', ...options], { stdio: 'inherit' });
}
