import { FALSE, literal, longLiteral } from '../../ir/build.js';
import type { AggregateCall, CallOptions, Expression } from '../../ir/expression.js';
import { typeOf } from '../../ir/schema.js';
import { at } from '../../support/collections.js';
import { SqlError } from '../../support/errors.js';
import { COUNT_OF_NOTHING } from '../../support/settings/functions.js';
import {
  arrayType,
  BOOLEAN,
  containsType,
  DAY_TIME,
  type DataType,
  DOUBLE,
  type Field,
  isFloating,
  isIntegral,
  LONG,
  YEAR_MONTH,
} from '../../types/data-type.js';
import { boundedDecimal } from '../../types/decimal.js';
import { castTo } from '../core/cast.js';
import { coerce, comparing } from '../table/checks.js';
import { mismatch, unsupportedSyntax } from '../table/errors.js';
import { generic } from '../table/generic.js';
import {
  type AggregateRow,
  type AggregateTraits,
  type Args,
  aggregate,
  argumentType,
  type CallScope,
  FIRST,
  type FunctionTable,
} from '../table/row.js';
import { fill } from '../table/template.js';

export function buffer(name: string, type: DataType, nullable = true): Field {
  return { name, type, nullable };
}

/** An aggregate whose state is a JVM object. Plans show the two offsets of its buffer, which are always zero there. */
export const OBJECT_STATE: AggregateTraits = { style: 'object', extra: '0, 0' };

export const COUNTING: AggregateTraits = { nullable: false, empty: () => longLiteral(0n) };

export const MEASURABLE = ['numeric', 'yearMonth', 'dayTime'] as const;

/** A timestamp is summed as its seconds. */
function summable(args: Args, scope: CallScope): Args {
  return FIRST(args).kind === 'timestamp' ? [castTo(at(args, 0), DOUBLE, scope)] : coerce(args, [MEASURABLE], scope);
}

/** Floating-point addition depends on the order of its terms. */
const isExact = (call: AggregateCall): boolean => !isFloating(FIRST(call.args));

function sumType(args: Args): DataType {
  const type = FIRST(args);
  if (type.kind === 'decimal') return boundedDecimal(type.precision + 10, type.scale);
  return isIntegral(type) ? LONG : isFloating(type) ? DOUBLE : type;
}

/** Where overflow makes the sum null, a flag tells that from a sum of no rows. */
function sum(overflowsToNull: (type: DataType) => boolean): AggregateRow {
  return aggregate('any', sumType, {
    prepare: summable,
    orderIrrelevant: isExact,
    buffers: ({ type }) => [buffer('sum', type), ...(overflowsToNull(type) ? [buffer('isEmpty', BOOLEAN, false)] : [])],
  });
}

export function averageType(type: DataType): DataType {
  if (type.kind === 'decimal') return boundedDecimal(type.precision + 4, type.scale + 4);
  return type.kind === 'yearMonth' ? YEAR_MONTH : type.kind === 'dayTime' ? DAY_TIME : DOUBLE;
}

function average(aliases: readonly string[]): AggregateRow {
  return aggregate('any', (args) => averageType(FIRST(args)), {
    aliases,
    prepare: summable,
    orderIrrelevant: isExact,
    buffers: ({ type, args }) => [buffer('sum', type.kind === 'decimal' ? sumType(args) : type), buffer('count', LONG)],
  });
}

/** Its only state is the result so far. */
function running(takes: string, traits: AggregateTraits): AggregateRow {
  return aggregate(takes, FIRST, {
    orderIrrelevant: () => true,
    buffers: ({ fn, type }) => [buffer(fn.name, type)],
    ...traits,
  });
}

const extremeBy = (): AggregateRow =>
  aggregate('any, any', FIRST, {
    prepare: comparing(1),
    buffers: ({ type, args }) => [
      buffer('valueWithExtremumOrdering', type),
      buffer('extremumOrdering', argumentType(args, 1)),
    ],
  });

function ignoresNulls(_: Args, { invocation }: CallScope): CallOptions {
  const flag = invocation.args[1] ?? FALSE;
  if (flag.kind !== 'Literal' || typeof flag.value !== 'boolean') {
    throw new SqlError(
      '_LEGACY_ERROR_TEMP_1210',
      `The second argument of \`${invocation.name}\` must be TRUE or FALSE.`,
    );
  }
  return { ignoreNulls: flag.value || invocation.ignoreNulls === true };
}

function pick(traits: AggregateTraits): AggregateRow {
  return aggregate('any, any?', FIRST, {
    modifiers: ['ignoreNulls'],
    prepare: (args) => args.slice(0, 1),
    options: ignoresNulls,
    extra: '$ignoreNulls',
    duplicateAgnostic: true,
    buffers: ({ fn, type }) => [buffer(fn.name, type), buffer('valueSet', BOOLEAN)],
    ...traits,
  });
}

function logical(extreme: string, aliases: readonly string[]): AggregateRow {
  return aggregate('boolean', BOOLEAN, { aliases, replace: (args, scope) => scope.call(extreme, ...args) });
}

function collect(traits: AggregateTraits): AggregateRow {
  return aggregate(
    'any',
    (args, { spark, invocation }) =>
      arrayType(FIRST(args), spark.has('collectsNulls') && invocation.ignoreNulls === false),
    {
      ...OBJECT_STATE,
      modifiers: ['ignoreNulls'],
      options(_, { spark, invocation: { name, ignoreNulls } }): CallOptions {
        if (ignoreNulls && !spark.has('collectsNulls')) throw unsupportedSyntax(name, 'IGNORE NULLS');
        return spark.has('collectsNulls') ? { dropsNulls: ignoreNulls ?? true } : {};
      },
      plan: (call, printer) =>
        fill(`$name($*, 0, 0${call.options?.dropsNulls === undefined ? '' : ', $dropsNulls'})`, call, printer),
      nullable: false,
      empty: ({ type }) => literal([], type),
      ...traits,
    },
  );
}

function comparableBytes(args: Args): Args {
  if (!containsType(typeOf(at(args, 0)), (type) => type.kind === 'map' || (type.kind === 'string' && !!type.collation)))
    return args;
  throw mismatch('UNSUPPORTED_INPUT_TYPE', 'collect_set', 'cannot compare maps or collated strings');
}

export const aggregatesTable = (): FunctionTable => ({
  count: aggregate('any...', LONG, {
    ...COUNTING,
    prepare(args, { settings }) {
      if (args.length > 0 || settings.get(COUNT_OF_NOTHING)) return args;
      throw new SqlError('WRONG_NUM_ARGS.WITH_SUGGESTION', '`count` needs an argument. Did you mean count(*)?');
    },
    orderIrrelevant: () => true,
    buffers: () => [buffer('count', LONG, false)],
  }),
  count_if: aggregate('boolean', LONG, {
    ...COUNTING,
    replace: (args, scope): Expression => scope.call('count', scope.call('nullif', ...args, FALSE)),
  }),
  sum: generic(
    'numeric T => T',
    sum((type) => type.kind === 'decimal'),
  ),
  try_sum: generic(
    'numeric T => T',
    sum((type) => type.kind !== 'double'),
  ),
  avg: average(['mean']),
  try_avg: average([]),
  min: running('any', { generic: 'T => T', prepare: comparing(0), duplicateAgnostic: true }),
  max: running('any', { generic: 'T => T', prepare: comparing(0), duplicateAgnostic: true }),
  min_by: generic('T => T', extremeBy()),
  max_by: generic('T => T', extremeBy()),
  bit_and: running('integral', { exact: true, duplicateAgnostic: true }),
  bit_or: running('integral', { exact: true, duplicateAgnostic: true }),
  bit_xor: running('integral', { exact: true }),
  bool_and: logical('min', ['every']),
  bool_or: logical('max', ['any', 'some']),
  first: pick({ generic: 'T => T', aliases: ['first_value'] }),
  last: pick({ generic: 'T => T', aliases: ['last_value'] }),
  any_value: generic(
    'T => T',
    pick({
      replace: (args, scope, call) =>
        scope.call('first', ...args, literal(call.options?.ignoreNulls === true, BOOLEAN)),
    }),
  ),
  collect_list: collect({ generic: 'T => array<T>', synonyms: ['array_agg'] }),
  collect_set: collect({ generic: 'T => array<T>', prepare: comparableBytes, duplicateAgnostic: true }),
});
