// Writes a suite folder of random valid queries. A query depends only on the seed and its own number.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Random } from './random.js';
import { schemaSql } from './schema.js';
import { statement } from './statement.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seed: { type: 'string', default: '1' }, count: { type: 'string', default: '100' } },
});
if (positionals.length !== 1 || !/^\d+$/.test(values.seed) || !/^\d+$/.test(values.count)) {
  console.error('usage: node scripts/generate/main.js [--seed N] [--count N] FOLDER');
  process.exit(2);
}

const [folder] = positionals;
mkdirSync(folder, { recursive: true });
writeFileSync(join(folder, 'schema.sql'), schemaSql());
for (let number = 1; number <= Number(values.count); number++) {
  const name = `s${values.seed}-${`${number}`.padStart(4, '0')}`;
  writeFileSync(join(folder, `${name}.sql`), statement(new Random(name)));
}
