// Runs once, when the executable is made. The executable then starts from a snapshot of this heap, in which the modules are
// set up and a rehearsal has compiled their code. Planning keeps no state, so the snapshot holds no clock, folder or setting
// of the build, which scripts/check-executable.js checks.
const { readFileSync } = require('node:fs');
const { startupSnapshot } = require('node:v8');
const { compile, link } = require('../../bin/load.cjs');
const { compiled } = require('./embedded.cjs');

const built = (name) => compile(name, readFileSync(`dist/${name}`));

// V8 adds its newest built-ins only when a snapshot is loaded, so until then these stand in for them.
const standIns = Object.entries({
  toSorted(compare) {
    return [...this].sort(compare);
  },
  toReversed() {
    return [...this].reverse();
  },
  toSpliced(...args) {
    const copy = [...this];
    copy.splice(...args);
    return copy;
  },
  with(index, value) {
    return this.toSpliced(index, 1, value);
  },
}).filter(([name]) => !(name in Array.prototype));
for (const [name, value] of standIns) Object.defineProperty(Array.prototype, name, { value, configurable: true });
startupSnapshot.addSerializeCallback(() => {
  for (const [name] of standIns) delete Array.prototype[name];
});

// A snapshot cannot hold a native decoder, and a library makes several as it loads. Those wait until they are used.
const { TextDecoder } = globalThis;
globalThis.TextDecoder = new Proxy(TextDecoder, {
  construct(_, args) {
    let decoder;
    return {
      decode(...input) {
        decoder ??= new TextDecoder(...args);
        return decoder.decode(...input);
      },
    };
  },
});
const { rehearse, runAndExit } = link((name) => (startupSnapshot.isBuildingSnapshot() ? built(name) : compiled(name)));
globalThis.TextDecoder = TextDecoder;

startupSnapshot.setDeserializeMainFunction(() => runAndExit(process.argv.slice(2)));
rehearse('dist/command/rehearsal');
