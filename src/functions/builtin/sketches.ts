// Approximate summaries: the aggregates that build them, and the functions that read them.

import type { AggregateCall, CallOptions } from '../../ir/expression.js';
import { at } from '../../support/collections.js';
import { SqlError } from '../../support/errors.js';
import {
  arrayType,
  BINARY,
  type DataType,
  DOUBLE,
  type Field,
  FLOAT,
  INT,
  LONG,
  STRING,
  structType,
} from '../../types/data-type.js';
import { doubleText } from '../../types/floating-text.js';
import { guardSize } from '../core/budget.js';
import { castTo } from '../core/cast.js';
import { atLeast, constantAt, requireRange } from '../table/checks.js';
import { mismatch } from '../table/errors.js';
import { staticInvoke } from '../table/invoke.js';
import {
  type AggregateRow,
  type AggregateTraits,
  type Args,
  aggregate,
  argumentType,
  type CallScope,
  FIRST,
  type FunctionTable,
  type ResultType,
  type ScalarRow,
  type ScalarTraits,
  scalar,
} from '../table/row.js';
import { optionalLast } from '../table/template.js';
import { buffer, COUNTING, OBJECT_STATE } from './aggregates.js';
import { emptyCountMinSketch } from './count-min-sketch.js';

function sketch(takes: string, traits?: AggregateTraits, gives: ResultType = BINARY): AggregateRow {
  return aggregate(takes, gives, { ...OBJECT_STATE, nullable: false, ...traits });
}

function reader(takes: string, gives: ResultType, traits?: ScalarTraits): ScalarRow {
  return scalar(takes, gives, { codegen: false, ...traits });
}

const registerBits = (deviation: number): number => Math.ceil(2 * Math.log2(1.106 / deviation));

function deviationOption(_: Args, scope: CallScope): CallOptions {
  const given = scope.invocation.args[1];
  if (!given) return { deviation: '0.05' };
  if (given.kind !== 'Literal' || !['double', 'decimal'].includes(given.type.kind)) {
    throw new SqlError(
      '_LEGACY_ERROR_TEMP_1104',
      'The deviation of `approx_count_distinct` must be a literal fraction.',
    );
  }
  const deviation = Number(constantAt([castTo(given, DOUBLE, scope)], 0, scope));
  // Past 30 bits the number of registers overflows.
  if (registerBits(deviation) >= 4 && registerBits(deviation) <= 30) return { deviation: doubleText(deviation) };
  throw new SqlError('FAILED_FUNCTION_CALL', `\`approx_count_distinct\` cannot keep to a deviation of ${deviation}.`);
}

/** Ten registers fit in each word. */
function registerWords({ options }: AggregateCall): Field[] {
  const length = Math.floor(2 ** registerBits(Number(options?.deviation)) / 10) + 1;
  guardSize(length);
  return Array.from({ length }, (_, index) => buffer(`MS[${index}]`, LONG));
}

function bitmap(takes: string): AggregateRow {
  return sketch(takes, { style: 'imperative', buffers: () => [buffer('bitmap', BINARY, false)] });
}

const topItems = (item: DataType): DataType =>
  arrayType(structType([buffer('item', item), buffer('count', LONG, false)]));

const topState = (item: DataType): DataType =>
  structType([
    buffer('sketch', BINARY, false),
    buffer('maxItemsTracked', INT, false),
    buffer('itemDataType', item),
    buffer('itemDataTypeDDL', STRING, false),
  ]);

function itemOfState(args: Args, { invocation }: CallScope): DataType {
  const state = FIRST(args);
  if (state.kind === 'struct' && state.fields.length === 4) return at(state.fields, 2).type;
  throw mismatch('TYPE_CHECK_FAILURE_WITH_HINT', invocation.name, 'takes what `approx_top_k_accumulate` returns');
}

const likeSecond = (type: DataType) => (args: Args) =>
  argumentType(args, 1).kind === 'array' ? arrayType(type, false) : type;

/** KLL sketches come in a family of functions for each type of item. */
function kll(suffix: string, items: string, item: string, type: DataType): FunctionTable {
  const sized: AggregateTraits = { exact: true, plan: optionalLast(1, '0, 0') };
  return {
    [`kll_sketch_agg_${suffix}`]: sketch(`${items}, const int?`, sized),
    [`kll_merge_agg_${suffix}`]: sketch('binary, const int?', sized),
    [`kll_sketch_merge_${suffix}`]: reader('binary, binary', BINARY),
    [`kll_sketch_get_n_${suffix}`]: reader('binary', LONG),
    [`kll_sketch_to_string_${suffix}`]: reader('binary', STRING),
    [`kll_sketch_get_quantile_${suffix}`]: reader('binary, const double|array<double>', likeSecond(type)),
    [`kll_sketch_get_rank_${suffix}`]: reader(`binary, const ${item}|array<${item}>`, likeSecond(DOUBLE)),
  };
}

const BITMAP_BITS = 32768n;

export const sketchesTable = (): FunctionTable => ({
  approx_count_distinct: aggregate('any, any?', LONG, {
    ...COUNTING,
    style: 'imperative',
    prepare: (args) => args.slice(0, 1),
    options: deviationOption,
    extra: '$deviation, 0, 0',
    buffers: registerWords,
  }),
  count_min_sketch: sketch('integral|string|binary, const double, const double, const int|long', {
    exact: true,
    names: ['column', 'epsilon', 'confidence', 'seed'],
    prepare(args, scope) {
      requireRange(constantAt(args, 1, scope), Number.MIN_VALUE, Number.MAX_VALUE, scope);
      requireRange(constantAt(args, 2, scope), Number.MIN_VALUE, 1 - Number.EPSILON / 2, scope);
      requireRange(constantAt(args, 3, scope), -Infinity, Infinity, scope);
      return args;
    },
    empty: emptyCountMinSketch,
  }),
  histogram_numeric: aggregate(
    'numeric|date|timestamp|timestampNtz|yearMonth|dayTime, const int',
    (args) => arrayType(structType([buffer('x', FIRST(args)), buffer('y', DOUBLE)])),
    { ...OBJECT_STATE, prepare: atLeast(2, 1) },
  ),
  approx_top_k: sketch('any, const int?, const int?', { defaults: [5, 10000] }, (args) => topItems(FIRST(args))),
  approx_top_k_accumulate: sketch('any, const int?', { defaults: [10000] }, (args) => topState(FIRST(args))),
  approx_top_k_combine: sketch('struct, const int?', { defaults: [-1] }, (args, scope) =>
    topState(itemOfState(args, scope)),
  ),
  approx_top_k_estimate: reader('struct, const int?', (args, scope) => topItems(itemOfState(args, scope)), {
    defaults: [5],
    nullable: false,
    nullTolerant: true,
  }),

  hll_sketch_agg: sketch('int|long|string|binary, const int?', { exact: true, defaults: [12] }),
  hll_union_agg: sketch('binary, const boolean?', { exact: true, defaults: [false] }),
  hll_sketch_estimate: reader('binary', LONG, { exact: true }),
  hll_union: reader('binary, binary, boolean?', BINARY, { exact: true, defaults: [false] }),

  theta_sketch_agg: sketch('array<int>|array<long>|binary|double|float|int|long|string, int?', {
    exact: true,
    defaults: [12],
  }),
  theta_union_agg: sketch('binary, const int?', { exact: true, defaults: [12] }),
  theta_intersection_agg: sketch('binary', { exact: true }),
  theta_sketch_estimate: reader('binary', LONG, { exact: true }),
  theta_union: reader('binary, binary, int?', BINARY, { exact: true, defaults: [12] }),
  theta_intersection: reader('binary, binary', BINARY, { exact: true }),
  theta_difference: reader('binary, binary', BINARY, { exact: true }),

  ...kll('bigint', 'integral', 'long', LONG),
  ...kll('float', 'float', 'float', FLOAT),
  ...kll('double', 'float|double', 'double', DOUBLE),

  bitmap_construct_agg: bitmap('long'),
  bitmap_or_agg: bitmap('binary'),
  bitmap_and_agg: bitmap('binary'),
  bitmap_count: staticInvoke('binary', LONG, 'BitmapExpressionUtils.bitmapCount', {
    exact: true,
    total: true,
    value: (a) => BigInt(a.bytes(0).reduce((sum, byte) => sum + byte.toString(2).replaceAll('0', '').length, 0)),
  }),
  bitmap_bit_position: staticInvoke('long', LONG, 'BitmapExpressionUtils.bitmapBitPosition', {
    total: true,
    value: (a) => (a.long(0) > 0n ? a.long(0) - 1n : -a.long(0)) % BITMAP_BITS,
  }),
  bitmap_bucket_number: staticInvoke('long', LONG, 'BitmapExpressionUtils.bitmapBucketNumber', {
    total: true,
    value: (a) => (a.long(0) > 0n ? 1n + (a.long(0) - 1n) / BITMAP_BITS : a.long(0) / BITMAP_BITS),
  }),
});
