// Builds the script and the style of the HTML page into one module of strings, which only `--format html` loads.
import { writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { noticesOf } from './notices.js';

const FOLDER = 'src/formats/html';

/** Gives the paths of the files that went into it. */
export async function buildPage() {
  const { outputFiles, metafile } = await build({
    entryPoints: [`${FOLDER}/page/main.tsx`, `${FOLDER}/page/styles/index.css`],
    outdir: 'dist',
    bundle: true,
    minify: true,
    target: ['chrome123', 'firefox120', 'safari17.5'],
    legalComments: 'none',
    write: false,
    metafile: true,
    logLevel: 'warning',
  });
  const textOf = (suffix) => outputFiles.find(({ path }) => path.endsWith(suffix)).text;
  const inputs = Object.keys(metafile.inputs);
  const parts = { script: textOf('.js'), style: textOf('.css'), notices: noticesOf(inputs).replaceAll('\r', '') };
  const lines = Object.entries(parts).map(([name, text]) => {
    if (/<!--|<\/(script|style)/i.test(text) || (name === 'notices' && /--!?>/.test(text)))
      throw new Error(`The page's ${name} would break out of the place that holds it.`);
    return `export const ${name} = ${JSON.stringify(text)};\n`;
  });
  writeFileSync(`${FOLDER}/generated.js`, lines.join(''));
  return inputs;
}
