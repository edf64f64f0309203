// What a worker thread of the executable runs. The snapshot serves the main thread only.
const { CORE, link } = require('../../bin/load.cjs');
const { asset, compiled } = require('./embedded.cjs');

const command = link((name) => compiled(name, name === CORE ? asset('code-cache') : undefined));
command.runAndExit(process.argv.slice(2));
