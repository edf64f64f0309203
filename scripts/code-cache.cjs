// In a process of its own, since a code cache fits only the V8 flags that it was made under.
const { cpSync } = require('node:fs');
const { BUILT_CACHE, REHEARSAL, writeCache } = require('../bin/code-cache.cjs');

cpSync(`${__dirname}/../fixtures`, REHEARSAL, { recursive: true });
writeCache(BUILT_CACHE);
