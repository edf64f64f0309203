// V8 compiles a function when it is first called, so the cache is taken after a run over varied SQL.
const { writeFileSync } = require('node:fs');
const { setFlagsFromString } = require('node:v8');
const { CACHE, load } = require('../bin/load.cjs');

const suite = (name) => ['--no-config', '--schema', `test/suites/${name}/schema.sql`, `test/suites/${name}`];

async function warmUp() {
  // V8 would drop the code that ran first. The flag is restored, since a cache is valid under the same flags only.
  setFlagsFromString('--no-flush-bytecode');
  const { main, script } = load();
  process.stdout.write = (_, written) => written?.();
  process.stderr.write = process.stdout.write;
  for (const argv of [
    ['fixtures'],
    ['check'],
    ['--no-config', '--format', 'json', '-e', 'SELECT a FROM t'],
    suite('pipelines'),
  ])
    await main(argv);
  setFlagsFromString('--flush-bytecode');
  writeFileSync(CACHE, script.createCachedData());
  process.exitCode = 0;
}

warmUp();
