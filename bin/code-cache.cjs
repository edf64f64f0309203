// V8's code cache spares the command most compiling, but fits only the Node that made it. The build makes one, and under
// any other Node the first run makes another, in the user's cache folder.
const fs = require('node:fs');
const { dirname, join } = require('node:path');
const { CORE, compile, link } = require('./load.cjs');

const inDist = (name) => join(__dirname, '../dist', name);
const BUILT_CACHE = inDist(`command/core-${process.version}-${process.platform}-${process.arch}.cache`);
/** V8 compiles a function when it is first called, so a cache is taken after a run over these. A debug build has none. */
const REHEARSAL = inDist('command/rehearsal');
const KEPT_MS = 30 * 24 * 3600 * 1000;

const compiled = (name, cache) => compile(inDist(name), fs.readFileSync(inDist(name)), cache);
const linkTo = (core) => link((name) => (name === CORE ? core : compiled(name)));

/** Takes the place of the file in one step, so that no other run reads half of it. */
async function writeCache(path) {
  const draft = `${path}.${process.pid}.draft`;
  const descriptor = fs.openSync(draft, 'wx', 0o644);
  const core = compiled(CORE);
  await linkTo(core).rehearse(REHEARSAL);
  fs.writeFileSync(descriptor, core.createCachedData());
  fs.closeSync(descriptor);
  fs.renameSync(draft, path);
}

function userCachePath(source) {
  const { XDG_CACHE_HOME, LOCALAPPDATA, HOME, NODE_DISABLE_COMPILE_CACHE } = process.env;
  const folder = XDG_CACHE_HOME || LOCALAPPDATA || (HOME && join(HOME, '.cache'));
  if (!folder || NODE_DISABLE_COMPILE_CACHE || !fs.existsSync(REHEARSAL)) return undefined;
  const digest = source.toString('latin1', 2, 18);
  return join(folder, 'cte-explain', `${digest}-${process.version}-${require('node:v8').cachedDataVersionTag()}.cache`);
}

async function userCache(path, mayWrite) {
  const folder = dirname(path);
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  // A cache is code, so nobody else may have been able to write it.
  const { uid, mode } = fs.statSync(folder);
  if (process.getuid && (uid !== process.getuid() || mode & 0o022)) return undefined;
  if (mayWrite && !fs.existsSync(path)) {
    for (const file of fs.readdirSync(folder).map((name) => join(folder, name)))
      if (Date.now() - fs.statSync(file).mtimeMs > KEPT_MS) fs.rmSync(file);
    await writeCache(path);
  }
  return fs.readFileSync(path);
}

/** The exports of src/cli/main.ts. Where no cache can be had, they only start more slowly. */
async function loadCommand({ mayWrite }) {
  if (fs.existsSync(BUILT_CACHE)) return linkTo(compiled(CORE, fs.readFileSync(BUILT_CACHE)));
  const source = fs.readFileSync(inDist(CORE));
  const path = userCachePath(source);
  const cache = path && (await userCache(path, mayWrite).catch(() => undefined));
  return linkTo(compile(inDist(CORE), source, cache));
}

module.exports = { BUILT_CACHE, REHEARSAL, loadCommand, writeCache };
