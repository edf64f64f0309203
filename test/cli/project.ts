import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { folderWith } from '../support/folder.js';
import { run } from '../support/program.js';

export const SCHEMA = `
CREATE TABLE orders (id BIGINT, customer BIGINT, total DOUBLE, brand STRING) USING parquet
  TBLPROPERTIES ('spark.sql.statistics.totalSize' = '40000000000');
CREATE TABLE customers (customer BIGINT, name STRING) USING parquet
  TBLPROPERTIES ('spark.sql.statistics.totalSize' = '1000');`;

const recent = (option) => `-- Orders by size.
WITH recent AS ${option} (SELECT * FROM orders WHERE id > 100)
SELECT id FROM recent WHERE total < 10
UNION ALL SELECT id FROM recent WHERE total = 10
UNION ALL SELECT id FROM recent WHERE total > 10`;

export const SHARED = recent('MATERIALIZED');
export const RECOMPUTED = recent('');
export const JOINED = 'SELECT name, total FROM orders JOIN customers USING (customer)';

/** A folder with a schema, a config file that names it, and these files. */
export function project(files, config = {}) {
  const root = folderWith({
    'schema.sql': SCHEMA,
    'cte-explain.config.json': { schema: 'schema.sql', paths: ['sql'], ...config },
    ...files,
  });
  const read = (name) => readFileSync(join(root, name), 'utf8');
  return {
    root,
    read,
    write: (name, text) => writeFileSync(join(root, name), text),
    check: (...args) => run(['check', ...args], { cwd: root }),
    /** The files in a folder and below it. */
    list: (folder) =>
      readdirSync(join(root, folder), { recursive: true })
        .filter((name) => statSync(join(root, folder, name)).isFile())
        .sort(),
  };
}

/** A project whose golden files are up to date. */
export function accepted(files, config = {}) {
  const made = project(files, config);
  expect(made.check('--update')).toMatchObject({ status: 0, stderr: '' });
  return made;
}
