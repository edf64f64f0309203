// A copy of the running Node with the command inside it: https://nodejs.org/api/single-executable-applications.html
import { execFileSync } from 'node:child_process';
import { chmodSync, copyFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { BUILT_CACHE } from '../../bin/code-cache.cjs';

const FUSE = 'NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2';

/** Both tools chatter when all is well, so what they say is shown only if they fail. */
const node = (...args) => execFileSync(process.execPath, args, { stdio: 'pipe', encoding: 'utf8', maxBuffer: 2 ** 28 });

function preparedBlob(scratch) {
  const entryPoints = ['scripts/package/start.cjs', 'scripts/package/worker.cjs'];
  buildSync({ entryPoints, bundle: true, platform: 'node', outdir: scratch });
  const scripts = [
    ...readdirSync('dist').filter((name) => name.endsWith('.cjs')),
    ...readdirSync('dist/command').flatMap((name) => (name.endsWith('.js') ? [`command/${name}`] : [])),
  ];
  const config = {
    main: join(scratch, 'start.js'),
    output: join(scratch, 'blob'),
    useSnapshot: true,
    disableExperimentalSEAWarning: true,
    assets: {
      ...Object.fromEntries(scripts.map((name) => [name, `dist/${name}`])),
      worker: join(scratch, 'worker.js'),
      'code-cache': BUILT_CACHE,
    },
  };
  writeFileSync(join(scratch, 'config.json'), JSON.stringify(config));
  node('--no-warnings', '--experimental-sea-config', join(scratch, 'config.json'));
  return config.output;
}

export function writeExecutable(path, scratch) {
  const blob = preparedBlob(scratch);
  const sign = (...args) => process.platform === 'darwin' && execFileSync('codesign', [...args, path]);
  copyFileSync(process.execPath, path);
  chmodSync(path, 0o755);
  sign('--remove-signature');
  node(
    'node_modules/postject/dist/cli.js',
    path,
    'NODE_SEA_BLOB',
    blob,
    '--sentinel-fuse',
    FUSE,
    '--macho-segment-name',
    'NODE_SEA',
  );
  sign('--sign', '-');
}
