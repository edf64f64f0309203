// Runs the scripts of dist/command. The standalone executable does so too, from its own copies of them.
const { posix } = require('node:path');
const { Script } = require('node:vm');

/** Holds all that a short run needs, and so it is the one with a code cache. The others are loaded on use. */
const CORE = 'command/core.js';
/** These take milliseconds to load, many runs or threads do without them, and a snapshot cannot hold them all. */
const LATE = new Set(['node:child_process', 'node:os', 'node:tty', 'node:v8', 'node:worker_threads']);

const late = (id) =>
  new Proxy(
    {},
    {
      get: (_, name) => require(id)[name],
      ownKeys: () => Reflect.ownKeys(require(id)),
      getOwnPropertyDescriptor: (_, name) => ({ value: require(id)[name], enumerable: true, configurable: true }),
    },
  );

/** The build leaves the command's own scripts pure ASCII and already wrapped, which spares decoding and copying them. */
function compile(filename, bytes, cachedData) {
  const code = filename.endsWith('.cjs')
    ? `(function (module, exports, require) {${bytes}\n})`
    : bytes.toString('latin1');
  return new Script(code, { filename, cachedData });
}

/** The exports of src/cli/main.ts. `compiled` gives a script by its path within dist. */
function link(compiled) {
  const modules = new Map();
  function load(id) {
    if (!id.startsWith('.')) return LATE.has(id) ? late(id) : require(id);
    const name = posix.join('command', id);
    if (!modules.has(name)) {
      const module = { exports: {} };
      modules.set(name, module);
      compiled(name).runInThisContext()(module, module.exports, load);
    }
    return modules.get(name).exports;
  }
  return load('./main.js');
}

module.exports = { CORE, compile, link };
