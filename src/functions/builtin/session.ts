// Functions of the session, the task or the type of a value, and those that this build of Spark refuses.

import { stringLiteral } from '../../ir/build.js';
import type { Call } from '../../ir/expression.js';
import { at } from '../../support/collections.js';
import { SqlError, unsupported } from '../../support/errors.js';
import { requireSyntax } from '../../support/releases/lacking.js';
import { INDETERMINATE } from '../../types/collation.js';
import { type DataType, INT, LONG, STRING } from '../../types/data-type.js';
import { typeText } from '../../types/type-text.js';
import { resolveCollate } from '../core/collation.js';
import { constantAt } from '../table/checks.js';
import type { Template } from '../table/row.js';
import {
  type Args,
  dispatch,
  FIRST,
  type FunctionRow,
  type FunctionTable,
  internal,
  type RowScope,
  replaced,
  type ScalarRow,
  type ScalarTraits,
  scalar,
} from '../table/row.js';
import { fill } from '../table/template.js';

const ASSUMED_USER = 'root';

/** Its text is fixed when the call is resolved, but Spark takes it for a constant only once it is replaced. */
function sessionText(read: (scope: RowScope) => string, traits?: ScalarTraits): ScalarRow {
  return replaced('', (_args, _scope, call) => stringLiteral(`${call.options?.text}`), {
    options: (_, scope) => ({ text: read(scope) }),
    foldable: false,
    ...traits,
  });
}

const olderName =
  (name: string): Template<Call> =>
  (call, printer) =>
    fill(printer.spark.has('namesSessionValuesAlike') ? `${name}()` : '$name()', call, printer);

function currentUser(scope: RowScope): string {
  scope.assume(`The current user is taken to be '${ASSUMED_USER}'.`);
  return ASSUMED_USER;
}

const ofTask = (type: DataType, shown?: string): ScalarRow => scalar('', type, { shown, deterministic: false });

function collationOf(args: Args): string {
  const type = FIRST(args);
  if (type.kind === 'string' && type.collation === INDETERMINATE) return INDETERMINATE;
  return `SYSTEM.BUILTIN.${(type.kind === 'string' && type.collation) || 'UTF8_BINARY'}`;
}

function reflection(failOnError: boolean, traits: ScalarTraits): ScalarRow {
  const name = traits.shown ?? '$name';
  return scalar('const string, const string, any...', STRING, {
    exact: true,
    plan: (call, printer) =>
      fill(printer.spark.has('printsFewerOptions') ? `${name}($*)` : `${name}($*, ${failOnError})`, call, printer),
    nullable: true,
    nullTolerant: true,
    deterministic: false,
    codegen: false,
    ...traits,
  });
}

function refused(condition: string, reason: string): FunctionRow {
  return dispatch('any...', (_, { invocation }) => {
    throw new SqlError(condition, `\`${invocation.name}\` ${reason}.`);
  });
}

const AVRO = refused('AVRO_NOT_LOADED_SQL_FUNCTIONS_UNUSABLE', "needs Spark's optional Avro module");
const PROTOBUF = refused('PROTOBUF_NOT_LOADED_SQL_FUNCTIONS_UNUSABLE', "needs Spark's optional Protobuf module");
const GEOSPATIAL = dispatch('any...', (_, scope) => {
  requireSyntax(scope, 'spatial values', undefined, 'UNSUPPORTED_FEATURE.GEOSPATIAL_DISABLED');
  throw unsupported(`\`${scope.invocation.name}\``);
});

export const sessionTable = (): FunctionTable => ({
  current_catalog: sessionText(() => 'spark_catalog'),
  current_schema: sessionText((scope) => scope.currentDatabase ?? 'default', {
    synonyms: ['current_database'],
    sql: olderName('current_database'),
  }),
  current_user: sessionText(currentUser, { aliases: ['user', 'session_user'], sql: olderName('current_user') }),
  version: replaced('', (_, { spark }) => stringLiteral(spark.build)),
  input_file_name: ofTask(STRING),
  input_file_block_start: ofTask(LONG),
  input_file_block_length: ofTask(LONG),
  monotonically_increasing_id: ofTask(LONG),
  spark_partition_id: ofTask(INT, 'SPARK_PARTITION_ID'),

  typeof: replaced('any', (args) => stringLiteral(typeText(FIRST(args)))),
  collation: replaced('string', (args) => stringLiteral(collationOf(args)), { exact: true }),
  collate: dispatch('any, const string', (args, scope) => resolveCollate(at(args, 0), `${constantAt(args, 1, scope)}`)),

  reflect: reflection(true, { aliases: ['java_method'] }),
  try_reflect: replaced('any...', (args, scope) => scope.call('LenientReflect', ...args), { deterministic: false }),
  LenientReflect: internal(reflection(false, { shown: 'reflect' })),

  from_avro: AVRO,
  to_avro: AVRO,
  schema_of_avro: AVRO,
  from_protobuf: PROTOBUF,
  to_protobuf: PROTOBUF,
  st_asbinary: GEOSPATIAL,
  st_geogfromwkb: GEOSPATIAL,
  st_geomfromwkb: GEOSPATIAL,
  st_setsrid: GEOSPATIAL,
  st_srid: GEOSPATIAL,
});
