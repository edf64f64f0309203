// The files of dist, as the executable holds them.
const { compile } = require('../../bin/load.cjs');

function asset(name) {
  return Buffer.from(process.getBuiltinModule('node:sea').getRawAsset(name));
}

const compiled = (name, cache) => compile(name, asset(name), cache);

module.exports = { asset, compiled };
