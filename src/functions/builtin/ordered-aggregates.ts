// Aggregates over sorted values: percentiles, `mode` and `listagg`.

import { literal, longLiteral, nullLiteral } from '../../ir/build.js';
import { semanticEquals } from '../../ir/canonical.js';
import type { AggregateCall, CallOptions, Expression, SortOrder } from '../../ir/expression.js';
import type { Printer } from '../../ir/function-def.js';
import { typeOf } from '../../ir/schema.js';
import { at } from '../../support/collections.js';
import { SqlError } from '../../support/errors.js';
import { requireSyntax } from '../../support/releases/lacking.js';
import { LEGACY_PERCENTILE_DISC } from '../../support/settings/functions.js';
import { arrayType, DAY_TIME, type DataType, DOUBLE, NULL, YEAR_MONTH } from '../../types/data-type.js';
import { isList } from '../../types/value.js';
import { atLeast, coerce, constantAt, requireRange } from '../table/checks.js';
import { mismatch } from '../table/errors.js';
import {
  type AggregateRow,
  type AggregateTraits,
  type Args,
  aggregate,
  argumentType,
  type CallScope,
  FIRST,
  type FunctionTable,
  type RowScope,
} from '../table/row.js';
import { fill } from '../table/template.js';
import { MEASURABLE, OBJECT_STATE } from './aggregates.js';

function withinGroupError(subcondition: string, { invocation }: CallScope, problem: string): SqlError {
  return new SqlError(`INVALID_WITHIN_GROUP_EXPRESSION.${subcondition}`, `\`${invocation.name}\` ${problem}.`);
}

/** A `prepare` step for an aggregate that, as a window function, must see its whole partition. */
function wholePartition(args: Args, { invocation }: CallScope): Args {
  if (!invocation.windowOrder?.length) return args;
  throw new SqlError(
    'INVALID_WINDOW_SPEC_FOR_AGGREGATION_FUNC',
    `The window of \`${invocation.name}\` takes no ORDER BY.`,
  );
}

function soleOrder(scope: CallScope): SortOrder {
  const { withinGroup = [], distinct } = scope.invocation;
  if (distinct) throw withinGroupError('DISTINCT_UNSUPPORTED', scope, 'does not accept DISTINCT');
  if (withinGroup.length === 0) throw withinGroupError('WITHIN_GROUP_MISSING', scope, 'needs WITHIN GROUP');
  if (withinGroup.length > 1) throw withinGroupError('WRONG_NUM_ORDERINGS', scope, 'orders by one expression');
  return at(withinGroup, 0);
}

function checkFractions(args: Args, scope: CallScope): Args {
  const fractions = constantAt(args, 1, scope) ?? null;
  for (const fraction of isList(fractions) ? fractions : [fractions]) requireRange(fraction, 0, 1, scope);
  return args;
}

/** Several fractions give an array of results. */
function perFraction(type: DataType, args: Args): DataType {
  return args.length > 1 && argumentType(args, 1).kind === 'array' ? arrayType(type, false) : type;
}

function percentileType(args: Args): DataType {
  const { kind } = FIRST(args);
  return perFraction(kind === 'yearMonth' ? YEAR_MONTH : kind === 'dayTime' ? DAY_TIME : DOUBLE, args);
}

function exactPercentile(args: Args, scope: RowScope, reverse: boolean): Expression {
  const call = scope.call('percentile', ...args);
  return call.kind === 'AggregateCall' ? { ...call, options: { reverse } } : call;
}

function inverseDistribution(traits: AggregateTraits): AggregateRow {
  return aggregate('const double|array<double>', percentileType, {
    style: 'object',
    modifiers: ['withinGroup'],
    prepare: (args, scope) =>
      checkFractions([...coerce([soleOrder(scope).child], [MEASURABLE], scope), ...wholePartition(args, scope)], scope),
    options: (_, scope) => ({ reverse: !soleOrder(scope).ascending }),
    sql: (call, printer) =>
      fill(`$name($1) WITHIN GROUP (ORDER BY $0${call.options?.reverse ? ' DESC' : ''})`, call, printer),
    ...traits,
  });
}

function modeArguments(args: Args, scope: CallScope): Args {
  if (args.length === 0 || (scope.invocation.distinct && scope.invocation.withinGroup)) return [soleOrder(scope).child];
  if (scope.invocation.withinGroup?.length) {
    throw withinGroupError('WRONG_NUM_ORDERINGS', scope, 'takes an argument or WITHIN GROUP, not both');
  }
  if (args.length > 1)
    requireSyntax(scope, 'a second argument of `mode`', undefined, 'WRONG_NUM_ARGS.WITHOUT_SUGGESTION');
  return args.slice(0, 1);
}

/** `lowest` says which of several equally frequent values wins, and is absent where any may. */
function modeOptions(_: Args, scope: CallScope): CallOptions {
  const { args } = scope.invocation;
  if (args.length === 0) return { lowest: soleOrder(scope).ascending };
  const deterministic = args.length > 1 && constantAt(args, 1, scope);
  if (typeof deterministic === 'boolean') return deterministic ? { lowest: true } : {};
  const condition =
    deterministic === undefined
      ? 'NON_FOLDABLE_ARGUMENT'
      : deterministic === null
        ? 'DATATYPE_MISMATCH.UNEXPECTED_NULL'
        : 'UNEXPECTED_INPUT_TYPE';
  throw new SqlError(condition, 'The second argument of `mode` must be TRUE or FALSE.');
}

function modeSql(call: AggregateCall, printer: Printer): string {
  const lowest = call.options?.lowest;
  const template = lowest === undefined ? 'mode($*)' : `mode() WITHIN GROUP (ORDER BY $0${lowest ? ' DESC' : ''})`;
  return fill(template, call, printer);
}

/** The value and the delimiter, then the sort orders. */
function listArguments(args: Args, scope: CallScope): Args {
  const { withinGroup = [], distinct } = scope.invocation;
  const [value, delimiter = nullLiteral(NULL)] = [at(args, 0), args[1]];
  if (![typeOf(value).kind, 'null'].includes(typeOf(delimiter).kind)) {
    throw mismatch('DATA_DIFF_TYPES', scope.invocation.name, 'needs a delimiter of the same type as its values');
  }
  if (distinct && (withinGroup.length > 1 || withinGroup.some(({ child }) => !semanticEquals(child, value)))) {
    throw withinGroupError('MISMATCH_WITH_DISTINCT_INPUT', scope, 'with DISTINCT can order only by its own argument');
  }
  const listed = [value, delimiter, ...withinGroup];
  return withinGroup.length > 0 ? wholePartition(listed, scope) : listed;
}

function listSql(call: AggregateCall, printer: Printer): string {
  const head = fill('$name($*)', { ...call, args: call.args.slice(0, 2) }, printer);
  return call.args.length > 2 ? `${head} ${fill('WITHIN GROUP (ORDER BY $2*)', call, printer)}` : head;
}

export const orderedAggregatesTable = (): FunctionTable => ({
  percentile: aggregate('numeric|yearMonth|dayTime, const double|array<double>, integral?', percentileType, {
    style: 'object',
    defaults: [longLiteral(1n)],
    prepare: checkFractions,
    options: () => ({ reverse: false }),
    extra: '0, 0, $reverse',
  }),
  median: aggregate('numeric|yearMonth|dayTime', percentileType, {
    prepare: wholePartition,
    replace: (args, scope) => exactPercentile([...args, literal(0.5, DOUBLE)], scope, false),
  }),
  percentile_cont: inverseDistribution({
    extra: '$reverse',
    replace: (args, scope, call) => exactPercentile(args, scope, call.options?.reverse === true),
  }),
  percentile_disc: inverseDistribution({
    options: (_, scope) => ({
      reverse: !soleOrder(scope).ascending,
      legacy: scope.settings.get(LEGACY_PERCENTILE_DISC),
    }),
    extra: '$reverse, 0, 0, $legacy',
  }),
  percentile_approx: aggregate(
    'numeric|date|timestamp|timestampNtz|yearMonth|dayTime, const double|array<double>, const integral?',
    (args) => perFraction(FIRST(args), args),
    {
      ...OBJECT_STATE,
      aliases: ['approx_percentile'],
      defaults: [10000],
      prepare: (args, scope) => atLeast(1, 2)(checkFractions(args, scope), scope),
    },
  ),
  mode: aggregate('any?, any?', FIRST, {
    generic: 'T => T',
    style: 'object',
    modifiers: ['withinGroup'],
    prepare: modeArguments,
    options: modeOptions,
    plan: (call, printer) =>
      fill(
        printer.spark.has('printsFewerOptions')
          ? 'mode($*, 0, 0)'
          : `mode($*, 0, 0, ${call.options?.lowest === undefined ? 'None' : 'Some($lowest)'})`,
        call,
        printer,
      ),
    sql: modeSql,
  }),
  listagg: aggregate('string|binary, const string|binary|null?', FIRST, {
    ...OBJECT_STATE,
    aliases: ['string_agg'],
    modifiers: ['withinGroup'],
    prepare: listArguments,
    sql: listSql,
  }),
});
