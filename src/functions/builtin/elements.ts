// Reading one element of an array or a map by function.

import { type Call, type Expression, isCall } from '../../ir/expression.js';
import type { Printer } from '../../ir/function-def.js';
import { isFoldable } from '../../ir/properties.js';
import { isNullable, typeOf } from '../../ir/schema.js';
import { at } from '../../support/collections.js';
import type { Context } from '../../support/context.js';
import { SqlError } from '../../support/errors.js';
import { ANSI } from '../../support/settings/general.js';
import { compareValues } from '../../types/compare.js';
import { type DataType, INT, type MapType } from '../../types/data-type.js';
import { typeSql } from '../../types/type-text.js';
import type { Value } from '../../types/value.js';
import { castIfDifferent, widerType } from '../core/coercion.js';
import { resolveExtract } from '../core/extract.js';
import { tightestType } from '../core/widening.js';
import type { CallValues } from '../table/call-values.js';
import { coerce, requireOrderable } from '../table/checks.js';
import { mismatch, wrongType } from '../table/errors.js';
import { generic } from '../table/generic.js';
import {
  type Args,
  argumentType,
  type CallScope,
  FIRST,
  type FunctionTable,
  type RowScope,
  replaced,
  scalar,
} from '../table/row.js';
import { fill } from '../table/template.js';
import { varied } from '../table/varied.js';

export type CommonType = (a: DataType, b: DataType, context: Context) => DataType | undefined;

/** Only the tests of membership widen decimals to make a value fit. */
export const wideningDecimals: CommonType = (a, b, context) => widerType([a, b], context, false);

/** Casts a map and a key to a key type that holds both. */
export function matchKey(args: Args, map: MapType, scope: CallScope, common: CommonType): Args {
  const given = argumentType(args, 1);
  const key = common(map.key, given, scope);
  if (!key) {
    const problem = `looks up keys of type ${typeSql(map.key)}, not ${typeSql(given)}`;
    throw mismatch('MAP_FUNCTION_DIFF_TYPES', scope.invocation.name, problem);
  }
  requireOrderable(key, scope);
  return [castIfDifferent(at(args, 0), { ...map, key }, scope), castIfDifferent(at(args, 1), key, scope)];
}

function lookupArguments(args: Args, scope: CallScope): Args {
  const container = FIRST(args);
  if (container.kind === 'map') return matchKey(args, container, scope, tightestType);
  if (container.kind !== 'array') throw wrongType('element_at', 'an array or a map', at(args, 0));
  if (!['byte', 'short', 'int'].includes(argumentType(args, 1).kind)) {
    throw wrongType('element_at', 'an INT index', at(args, 1));
  }
  return coerce(args, ['array', INT], scope);
}

function memberType(args: Args): DataType {
  const container = FIRST(args);
  return container.kind === 'array' ? container.element : container.kind === 'map' ? container.value : container;
}

function mayBeMissing({ args, options }: Call): boolean {
  const [container, index] = [at(args, 0), at(args, 1)];
  const type = typeOf(container);
  if (type.kind !== 'array' || args.some(isNullable)) return true;
  if (isCall(container, 'array') && index.kind === 'Literal' && typeof index.value === 'number') {
    const element = index.value === 0 ? undefined : container.args.at(index.value > 0 ? index.value - 1 : index.value);
    return element ? isNullable(element) : !options?.ansi;
  }
  // With a constant index Spark looks for the element itself, and assumes the worst if it cannot see it.
  return isFoldable(index) || !options?.ansi || type.containsNull;
}

function lookUp(a: CallValues): Value {
  if (a.type(0).kind === 'map') {
    const { keys, values } = a.map(0);
    return values[keys.findIndex((key) => compareValues(key, a.value(1), a.type(1)) === 0)] ?? null;
  }
  const [items, index] = [a.list(0), a.number(1)];
  if (index === 0) throw new SqlError('INVALID_INDEX_OF_ZERO', 'Elements are counted from 1, not 0.');
  if (Math.abs(index) <= items.length) return at(items, index > 0 ? index - 1 : index);
  if (!a.ansi) return a.call.options?.missing ?? null;
  throw new SqlError('INVALID_ARRAY_INDEX_IN_ELEMENT_AT', `An array of ${items.length} has no element ${index}.`);
}

/** `element_at` that never fails: past the end it gives `missing`, or else null. */
export function elementOrNull(container: Expression, key: Expression, scope: RowScope, missing?: string): Expression {
  const options = { ansi: false, ...(missing !== undefined && { missing }) };
  return varied(scope.call('element_at', container, key), { options });
}

export const elementsTable = (): FunctionTable => ({
  element_at: scalar('any, any', memberType, {
    prepare: lookupArguments,
    options: (_, { ansi }) => ({ ansi }),
    plan: (call: Call, printer: Printer) =>
      fill(`$name($*, ${call.options?.missing === undefined ? 'None' : 'Some($missing)'}, $ansi)`, call, printer),
    nullable: mayBeMissing,
    value: lookUp,
  }),
  try_element_at: replaced('any, any', (args, scope) => elementOrNull(at(args, 0), at(args, 1), scope)),
  get: generic(
    'array<T> => T',
    replaced('array, int', (args, scope) =>
      resolveExtract(at(args, 0), at(args, 1), { ...scope, settings: scope.settings.with(ANSI.key, 'false') }),
    ),
  ),
});
