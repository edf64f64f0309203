const { transformSync } = require('esbuild');

exports.process = (code, sourcefile) =>
  transformSync(code, {
    loader: 'ts',
    format: 'cjs',
    target: 'node20',
    sourcemap: true,
    sourcefile,
    supported: { 'dynamic-import': false },
  });
