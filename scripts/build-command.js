// Builds dist/command: all that src/cli/main.ts imports statically as one script, and a script for each import().
// esbuild splits ES modules only, and those can have neither a code cache nor a snapshot.
import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { rolldown } from 'rolldown';
import { fasterBuiltins } from './faster-builtins.js';

// Chalk is always told whether to colour. Finding that out for itself would load Node's terminal and network code.
const noColourDetection = {
  name: 'no-colour-detection',
  load: {
    filter: { id: /chalk.source.vendor.supports-color/ },
    handler: () => 'export default { stdout: false, stderr: false };',
  },
};

// One wide character would double a script's size in memory.
const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** `apart` names the file in dist of each package that is not bundled. Returns the paths of all that is. */
export async function buildCommand({ apart, debug }) {
  const bundle = await rolldown({
    input: 'src/cli/main.ts',
    platform: 'node',
    transform: { target: 'node20' },
    external: Object.keys(apart),
    plugins: [noColourDetection, fasterBuiltins],
    checks: { pluginTimings: false },
  });
  const { output } = await bundle.generate({
    format: 'cjs',
    strict: true,
    minify: !debug,
    comments: false,
    // A constant is checked on each use from within a function, and a variable is not.
    topLevelVar: true,
    dynamicImportInCjs: false,
    chunkFileNames: '[name].js',
    paths: (id) => (id in apart ? `../${apart[id]}.cjs` : id),
    codeSplitting: { groups: [{ name: 'core', tags: ['$initial'] }] },
  });
  mkdirSync('dist/command', { recursive: true });
  for (const { fileName, code } of output) {
    // V8 takes a code cache for any script of the same length, so caches are named by this digest.
    const digest = createHash('sha256').update(code).digest('hex').slice(0, 16);
    const ascii = code.replace(/[\u0080-\uffff]/g, escaped);
    writeFileSync(`dist/command/${fileName}`, `/*${digest}*/(function (module, exports, require) {${ascii}\n})`);
  }
  return output.flatMap(({ moduleIds }) => moduleIds);
}
