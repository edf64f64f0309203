// The scalar and aggregate functions of Databricks that Spark lacks.

import { arrayType, BINARY, BOOLEAN, FLOAT, INT, STRING, TIMESTAMP } from '../../types/data-type.js';
import { generic } from '../table/generic.js';
import { aggregate, dispatch, FIRST, type FunctionRow, type FunctionTable } from '../table/row.js';
import { aiTable } from './ai.js';
import { each, opaque, record } from './model.js';
import { h3Table, spatialTable } from './spatial.js';

/** Those that only spell one of Spark's differently, each with the name of that. */
export const SPELLINGS: ReadonlyMap<string, string> = new Map([
  ['charindex', 'locate'],
  ['getdate', 'current_timestamp'],
  ['iff', 'if'],
]);

const spelled = (name: string, takes: string): FunctionRow =>
  dispatch(takes, (args, scope) => scope.call(SPELLINGS.get(name) ?? name, ...args));

/** The metric view that defines it is not read, so only that it aggregates is known. */
const MEASURE = aggregate('any', FIRST, { buffers: ({ type }) => [{ name: 'value', type, nullable: true }] });

const ADDRESS = 'string|binary';

export const databricksTable = (): FunctionTable => ({
  charindex: spelled('charindex', 'any, any, any?'),
  getdate: spelled('getdate', ''),
  iff: generic('boolean, T, T => T', spelled('iff', 'any, any, any')),

  ...each('is_account_group_member is_member', 'string', BOOLEAN),
  current_metastore: opaque('', STRING),
  current_recipient: opaque('string', STRING),
  current_version: opaque(
    '',
    record({ dbr_version: STRING, dbsql_version: STRING, u_build_hash: STRING, r_build_hash: STRING }),
  ),
  ...each('secret try_secret', 'string, string', STRING),

  measure: MEASURE,
  agg: MEASURE,
  schema_of_json_agg: aggregate('string, any?', STRING, { style: 'object' }),

  bit_reverse: opaque('integral', FIRST),
  ...each('parse_timestamp try_parse_timestamp', 'string, any...', TIMESTAMP),
  zstd_compress: opaque('binary, int?, boolean?', BINARY),
  ...each('zstd_decompress try_zstd_decompress', 'binary', BINARY),

  ...each('ip_as_binary try_ip_as_binary', ADDRESS, BINARY),
  ...each('ip_as_string try_ip_as_string', ADDRESS, STRING),
  ...each('ip_cidr ip_host ip_network ip_network_first ip_network_last try_ip_cidr try_ip_host', ADDRESS, FIRST),
  ...each('ip_prefix_length ip_version', ADDRESS, INT),
  ip_cidr_contains: opaque(`${ADDRESS}, ${ADDRESS}`, BOOLEAN),

  ...each('vector_cosine_similarity vector_inner_product vector_l2_distance', 'array, array', FLOAT),
  vector_norm: opaque('array, float?', FLOAT),
  vector_normalize: opaque('array, float?', arrayType(FLOAT)),
  vector_avg: aggregate('array', arrayType(FLOAT), { style: 'object' }),
  vector_sum: aggregate('array', arrayType(FLOAT), { style: 'object' }),

  ...aiTable(),
  ...h3Table(),
  ...spatialTable(),
});

/** What a statement that calls `name` takes for granted. */
export function assumptionAbout(name: string, row: FunctionRow): string {
  const spelling = SPELLINGS.get(name);
  const start = `\`${name.replace('databricks:', '')}\` is a Databricks function, and is planned as`;
  if (spelling) return `${start} \`${spelling}\`.`;
  if (row.kind === 'aggregate') return `${start} a model: an aggregate whose state is one column.`;
  const varies = row.kind === 'scalar' && row.deterministic === false;
  return `${start} a model: a ${varies ? 'non-' : ''}deterministic call that is never folded.`;
}
