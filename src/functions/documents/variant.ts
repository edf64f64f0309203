import { FALSE, literal, TRUE } from '../../ir/build.js';
import type { Call } from '../../ir/expression.js';
import type { Printer } from '../../ir/function-def.js';
import { at } from '../../support/collections.js';
import { SqlError } from '../../support/errors.js';
import { requireSyntax } from '../../support/releases/lacking.js';
import { BOOLEAN, isNested, STRING, VARIANT } from '../../types/data-type.js';
import { typeObjectText, typeSql } from '../../types/type-text.js';
import type { Value } from '../../types/value.js';
import { castValue } from '../core/cast-value.js';
import { toVariant, variantOf } from '../core/cast-variant.js';
import type { CallValues } from '../table/call-values.js';
import { mismatch, wrongType } from '../table/errors.js';
import { staticInvoke } from '../table/invoke.js';
import { aggregate, dispatch, FIRST, type FunctionTable, internal, type ScalarRow, scalar } from '../table/row.js';
import { fill } from '../table/template.js';
import { EVERY, follow, jsonText, parseJson, parsePath } from './json-tree.js';
import { schemaArgument } from './options.js';
import { variantSchema } from './variant-schema.js';

function parser(strict: boolean): ScalarRow {
  return staticInvoke('string', VARIANT, 'VariantExpressionEvalUtils.parseJson', {
    exact: true,
    extra: `${strict}`,
    passes: (args, { spark }) => [
      ...args,
      FALSE,
      literal(strict, BOOLEAN),
      ...(spark.has('checksUnicodeInVariants') ? [TRUE] : []),
    ],
    total: strict,
    value(a) {
      const json = parseJson(a.text(0));
      if (json !== undefined) return variantOf(json);
      if (strict) throw new SqlError('MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION', `'${a.text(0)}' is not JSON.`);
      return null;
    },
  });
}

function partOf(a: CallValues, strict: boolean): Value {
  const steps = parsePath(a.text(1));
  if (!steps || steps.includes(EVERY)) throw new SqlError('INVALID_VARIANT_GET_PATH', `'${a.text(1)}' is not a path.`);
  const [part] = follow(parseJson(a.text(0)) ?? null, steps);
  if (part === undefined) return null;
  return castValue(jsonText(part), VARIANT, a.call.type, strict ? 'ansi' : 'try', a.timeZone);
}

function getter(strict: boolean): ScalarRow {
  return scalar(
    'variant, string, any?',
    (_, scope) => (scope.invocation.args.length > 2 ? schemaArgument(2, scope) : VARIANT),
    {
      exact: true,
      prepare: (args) => args.slice(0, 2),
      plan: (call: Call, printer: Printer) =>
        `${fill('$name($*', call, printer)}, ${typeObjectText(call.type)}, ${strict}, ${fill('$zone', call, printer)})`,
      keeps: ['zone'],
      nullable: true,
      value: (a) => partOf(a, strict),
    },
  );
}

export const variantsTable = (): FunctionTable => ({
  parse_json: parser(true),
  try_parse_json: parser(false),
  variant_get: getter(true),
  try_variant_get: getter(false),
  is_variant_null: staticInvoke('variant', BOOLEAN, 'VariantExpressionEvalUtils.isVariantNull', {
    exact: true,
    nullable: false,
    nullTolerant: true,
    valueWithNulls: (a) => a.value(0) === 'null',
  }),
  to_variant_object: scalar('any', VARIANT, {
    prepare(args) {
      if (isNested(FIRST(args))) return args;
      throw mismatch('CAST_WITHOUT_SUGGESTION', 'to_variant_object', `cannot convert ${typeSql(FIRST(args))}`);
    },
    keeps: ['zone'],
    value: (a) => toVariant(a.value(0), a.type(0), a.timeZone),
  }),
  schema_of_variant: staticInvoke('variant', STRING, 'SchemaOfVariant.schemaOfVariant', {
    exact: true,
    total: true,
    value: (a) => variantSchema(a.text(0)),
  }),
  schema_of_variant_agg: aggregate('variant', STRING, { exact: true, style: 'object', extra: '0, 0', nullable: false }),

  /** `column:path`. */
  PathExtract: internal(
    dispatch('any, string', (args, scope) => {
      const { kind } = FIRST(args);
      if (kind === 'variant') {
        requireSyntax(scope, '`column:path` on a variant');
        return scope.call('variant_get', ...args);
      }
      if (kind !== 'string') throw wrongType('column:path', 'a variant or a string of JSON', at(args, 0));
      scope.assume('`column:path` on a string is Databricks syntax, and is planned as `get_json_object`.');
      return scope.call('get_json_object', ...args);
    }),
  ),
});
