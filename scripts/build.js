// Builds dist/: the library as ES modules, and the command as minified scripts with a V8 code cache.
//   --debug   quicker, with readable stack traces and no code cache
//   --types   also writes the type declarations
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { noticesOf } from './notices.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const debug = process.argv.includes('--debug');
// Standard output may be the command's own, when this runs on its first use.
const node = (...args) => execFileSync(process.execPath, args, { stdio: ['ignore', 2, 2] });

// A fresh clone, or a global install from git, has no build tools yet.
if (!existsSync('node_modules/peggy')) {
  execFileSync('npm', ['ci', '--ignore-scripts', '--include=dev', '--global=false', '--no-audit', '--no-fund'], {
    stdio: ['ignore', 2, 2],
    shell: process.platform === 'win32',
  });
}

const PARSER = 'src/parser/generated.js';
if (!existsSync(PARSER) || statSync(PARSER).mtimeMs < statSync('grammar.pegjs').mtimeMs) {
  const { default: peggy } = await import('peggy');
  const allowedStartRules = ['Statement', 'ExpressionOnly', 'TypeOnly', 'ColumnsOnly', 'NameOnly'];
  const options = { output: 'source', format: 'es', grammarSource: 'grammar.pegjs', allowedStartRules };
  writeFileSync(PARSER, peggy.generate(readFileSync('grammar.pegjs', 'utf8'), options));
}

const { buildPage } = await import('./build-page.js');
const pageInputs = await buildPage();

rmSync('dist', { recursive: true, force: true });
const { build } = await import('esbuild');
const common = { bundle: true, platform: 'node', target: 'node20', logLevel: 'warning' };
// These packages are large and seldom needed, so each is a file of its own.
const APART = {
  '@lezer/python': 'python-parser',
  'scalameta-parsers': 'scala-parser',
  avsc: 'avro',
  'hyparquet-compressors': 'compressors',
  '@xmldom/xmldom': 'xml-dom',
  xpath: 'xpath',
};
const keepApart = {
  name: 'keep-apart',
  setup: ({ onResolve }) =>
    onResolve({ filter: new RegExp(`^(${Object.keys(APART).join('|')})$`) }, ({ path }) => ({
      path: `./${APART[path]}.cjs`,
      external: true,
    })),
};
const { buildCommand } = await import('./build-command.js');
const inputsOf = ({ metafile }) => Object.keys(metafile.inputs);
const inputs = await Promise.all([
  buildCommand({ apart: APART, debug }),
  build({
    ...common,
    metafile: true,
    entryPoints: Object.entries(APART).map(([name, out]) => ({ in: name, out })),
    outdir: 'dist',
    outExtension: { '.js': '.cjs' },
    format: 'cjs',
    minify: !debug,
    logLevel: 'error',
  }).then(inputsOf),
  build({
    ...common,
    plugins: [keepApart],
    metafile: true,
    entryPoints: { index: 'src/session/index.ts', cli: 'src/cli/main.ts' },
    outdir: 'dist',
    format: 'esm',
    splitting: true,
    banner: { js: "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);" },
  }).then(inputsOf),
]);
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', noticesOf([...inputs.flat(), ...pageInputs]));

if (!debug) node('scripts/code-cache.cjs');
if (process.argv.includes('--types')) {
  node('node_modules/typescript/bin/tsc', '--declaration', '--emitDeclarationOnly', '--outDir', 'dist/types');
}
