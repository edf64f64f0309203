// Loads the bundled command with V8's code cache, which spares it most compiling. V8 ignores a cache from another
// version of Node.
const { existsSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { Script } = require('node:vm');

const BUNDLE = join(__dirname, '../dist/cli.bundle.js');
const CACHE = join(__dirname, '../dist/cli.cache');

function load() {
  // The build leaves it pure ASCII, and a function of `module` and `require`.
  const code = readFileSync(BUNDLE, 'latin1');
  const script = new Script(code, {
    filename: BUNDLE,
    cachedData: existsSync(CACHE) ? readFileSync(CACHE) : undefined,
  });
  const bundle = { exports: {} };
  script.runInThisContext()(bundle, require);
  return { main: bundle.exports.main, script };
}

module.exports = { BUNDLE, CACHE, load };
