import { intLiteral } from '../../ir/build.js';
import type { CallOptions } from '../../ir/expression.js';
import { isNullable, typeOf } from '../../ir/schema.js';
import { at, distinctBy } from '../../support/collections.js';
import { SqlError } from '../../support/errors.js';
import { LEGACY_NEGATIVE_INSERT, LEGACY_SIZE_OF_NULL } from '../../support/settings/functions.js';
import { compareValues } from '../../types/compare.js';
import { arrayType, BOOLEAN, type DataType, INT, LONG, NULL, structType } from '../../types/data-type.js';
import { typeSql } from '../../types/type-text.js';
import { asList, type Value, valueKey } from '../../types/value.js';
import { guardSize } from '../core/budget.js';
import { castIfDifferent, unify } from '../core/coercion.js';
import { unifyCollations } from '../core/collation.js';
import { tightestType } from '../core/widening.js';
import type { CallValues } from '../table/call-values.js';
import { allOfKind, requireOrderable } from '../table/checks.js';
import { mismatch, wrongType } from '../table/errors.js';
import { generic } from '../table/generic.js';
import {
  type Args,
  argumentType,
  arrayAt,
  type CallScope,
  COMMON,
  FIRST,
  type FunctionTable,
  internal,
  replaced,
  type ScalarRow,
  scalar,
} from '../table/row.js';
import { varied } from '../table/varied.js';
import { type CommonType, wideningDecimals } from './elements.js';
import { ownName } from './structs.js';

const elementType = (args: Args): DataType => arrayAt(args, 0).element;
const holdsNull = (args: Args): boolean => args.map(typeOf).some((type) => type.kind === 'array' && type.containsNull);

function comparingElements(args: Args, scope: CallScope): Args {
  requireOrderable(elementType(args), scope);
  return args;
}

/** Casts the array, which is first, and the value, which is last, to an element type that holds both. */
function withElement(written: Args, scope: CallScope, common: CommonType = tightestType): Args {
  // Spark leaves these two out when it gives strings one collation.
  const args = ['array_insert', 'array_prepend'].includes(scope.invocation.name)
    ? written
    : unifyCollations(written, scope);
  const [array, given] = [arrayAt(args, 0), argumentType(args, -1)];
  const element = common(array.element, given, scope);
  if (!element) {
    const problem = `needs a value of the array's element type, ${typeSql(array.element)}, not ${typeSql(given)}`;
    throw mismatch('ARRAY_FUNCTION_DIFF_TYPES', scope.invocation.name, problem);
  }
  return args
    .with(0, castIfDifferent(at(args, 0), { ...array, element }, scope))
    .with(-1, castIfDifferent(at(args, -1), element, scope));
}

const searching = (args: Args, scope: CallScope): Args => comparingElements(withElement(args, scope), scope);

export function refuseNullType(args: Args, { invocation }: CallScope): void {
  if (args.some((arg) => typeOf(arg).kind === 'null'))
    throw mismatch('NULL_TYPE', invocation.name, 'takes no bare NULL');
}

const isSought = (a: CallValues) => (item: Value) => compareValues(item, a.value(1), a.type(1)) === 0;

function twoArrays(written: Args, scope: CallScope): Args {
  const args = unifyCollations(written, scope);
  const element = allOfKind(args, 'array') && tightestType(elementType(args), arrayAt(args, 1).element, scope);
  if (!element)
    throw mismatch('BINARY_ARRAY_DIFF_TYPES', scope.invocation.name, 'takes two arrays of one element type');
  requireOrderable(element, scope);
  return args.map((arg, index) => castIfDifferent(arg, { ...arrayAt(args, index), element }, scope));
}

function setOperation(gives: (args: Args) => DataType, pick: (a: CallValues) => readonly Value[]): ScalarRow {
  return scalar('any, any', gives, { prepare: twoArrays, value: (a) => distinctBy(pick(a), valueKey) });
}

function sharedItems(a: CallValues, shared: boolean): Value[] {
  const others = new Set(a.list(1).map(valueKey));
  return a.list(0).filter((item) => others.has(valueKey(item)) === shared);
}

function overlaps(a: CallValues): Value {
  if (sharedItems(a, true).some((item) => item !== null)) return true;
  const lists = [a.list(0), a.list(1)];
  return lists.every((list) => list.length > 0) && lists.some((list) => list.includes(null)) ? null : false;
}

/** In ascending order, with nulls first. */
function sorted(a: CallValues): Value[] {
  const element = elementType(a.call.args);
  return a.list(0).toSorted((x, y) => compareValues(x, y, element));
}

function extreme(position: 0 | -1): ScalarRow {
  return scalar('array', elementType, {
    prepare: comparingElements,
    nullable: true,
    value: (a) =>
      sorted(a)
        .filter((item) => item !== null)
        .at(position) ?? null,
  });
}

function inserted(a: CallValues): Value {
  if (a.value(0) === null || a.value(1) === null) return null;
  const [items, position] = [a.list(0), a.number(1)];
  if (position === 0) throw new SqlError('INVALID_INDEX_OF_ZERO', '`array_insert` counts from 1, not 0.');
  guardSize(Math.abs(position));
  // The number of elements between the new one and the end that it is counted from.
  const distance = position < 0 && a.call.options?.legacy ? -position : Math.abs(position) - 1;
  const gap = Array.from({ length: distance - items.length }, (): Value => null);
  const filled = position > 0 ? items.concat(gap) : gap.concat(items);
  return filled.toSpliced(position > 0 ? distance : filled.length - distance, 0, a.value(2));
}

const adding = (position: number): ScalarRow =>
  replaced(
    'array, any',
    (args, scope) =>
      position < 0 && scope.spark.has('buildsArraysPlainly')
        ? scope.call('ArrayAppend', ...args)
        : varied(scope.call('array_insert', at(args, 0), intLiteral(position), at(args, 1)), {
            options: { legacy: false },
          }),
    {
      prepare: withElement,
    },
  );

function slice(a: CallValues): Value {
  const [items, start, length] = [a.list(0), a.number(1), a.number(2)];
  if (start === 0) throw new SqlError('INVALID_PARAMETER_VALUE.START', '`slice` counts from 1, not 0.');
  if (length < 0) throw new SqlError('INVALID_PARAMETER_VALUE.LENGTH', '`slice` takes no negative length.');
  const from = start > 0 ? start - 1 : items.length + start;
  return from < 0 ? [] : items.slice(from, from + length);
}

/** Plans print the names of the fields after the arrays, so the call keeps them. */
function zippedNames(args: Args): CallOptions {
  return { names: args.map((arg, index) => `, ${ownName(arg) ?? index}`).join('') };
}

function zippedType(args: Args): DataType {
  const fields = args.map((arg, index) => ({
    name: ownName(arg) ?? `${index}`,
    type: arrayAt(args, index).element,
    nullable: true,
  }));
  return arrayType(structType(fields), false);
}

function zipped(a: CallValues): Value {
  const lists = a.all().map(asList);
  const length = lists.reduce((most, list) => Math.max(most, list.length), 0);
  guardSize(length * lists.length);
  return Array.from({ length }, (_, index) => lists.map((list) => list[index] ?? null));
}

function flattenedType(args: Args): DataType {
  if (elementType(args).kind === 'array') return elementType(args);
  throw wrongType('flatten', 'an array of arrays', at(args, 0));
}

export const arraysTable = (): FunctionTable => ({
  array: scalar('any...', (args) => arrayType(args.length > 0 ? COMMON(args) : NULL, args.some(isNullable)), {
    generic: 'T... => array<T>',
    prepare: (args, scope) => (args.length > 0 ? unify('array', args, scope) : args),
    nullable: false,
    nullTolerant: true,
    valueWithNulls: (a) => a.all(),
  }),
  size: scalar('array|map|null', INT, {
    aliases: ['cardinality'],
    exact: true,
    options: (_, { ansi, settings }) => ({ legacy: !ansi && settings.get(LEGACY_SIZE_OF_NULL) }),
    extra: '$legacy',
    nullable: ({ args, options }) => !options?.legacy && args.some(isNullable),
    nullTolerant: true,
    valueWithNulls(a) {
      if (a.value(0) === null) return a.call.options?.legacy ? -1 : null;
      return a.type(0).kind === 'map' ? a.map(0).keys.length : a.list(0).length;
    },
  }),
  array_size: replaced('array|null', (args, scope) =>
    varied(scope.call('size', ...args), { options: { legacy: false } }),
  ),
  array_contains: scalar('array|null, any', BOOLEAN, {
    generic: 'array<T>, T => boolean',
    prepare(args, scope) {
      refuseNullType(args, scope);
      return comparingElements(withElement(args, scope, wideningDecimals), scope);
    },
    nullable: ({ args }) => args.some(isNullable) || holdsNull(args.slice(0, 1)),
    value: (a) => a.list(0).some(isSought(a)) || (a.list(0).includes(null) ? null : false),
  }),
  array_position: scalar('array, any', LONG, {
    generic: 'array<T>, T => any',
    prepare: searching,
    value: (a) => BigInt(a.list(0).findIndex(isSought(a)) + 1),
  }),
  array_remove: scalar('array, any', FIRST, {
    generic: 'array<T>, T => array<T>',
    prepare: searching,
    value: (a) => a.list(0).filter((item) => !isSought(a)(item)),
  }),
  array_insert: scalar('array, int, any', (args) => arrayType(elementType(args)), {
    prepare(args, scope) {
      if (argumentType(scope.invocation.args, 1).kind !== 'long') return withElement(args, scope);
      throw wrongType('array_insert', 'an INT position', at(scope.invocation.args, 1));
    },
    options: (_, { settings }) => ({ legacy: settings.get(LEGACY_NEGATIVE_INSERT) }),
    extra: '$legacy',
    nullable: ({ args }) => args.slice(0, 2).some(isNullable),
    nullTolerant: true,
    valueWithNulls: inserted,
  }),
  array_append: generic('array<T>, T => array<T>', adding(-1)),
  ArrayAppend: internal(
    scalar('array, any', (args) => arrayType(arrayAt(args, 0).element), {
      shown: 'array_append',
      nullable: 'first',
      nullTolerant: true,
      valueWithNulls: (a) => (a.value(0) === null ? null : [...a.list(0), a.value(1)]),
    }),
  ),
  array_prepend: generic('array<T>, T => array<T>', adding(1)),
  array_repeat: scalar('any, int', (args) => arrayType(FIRST(args), isNullable(at(args, 0))), {
    exact: true,
    nullable: ({ args }) => isNullable(at(args, 1)),
    nullTolerant: true,
    valueWithNulls(a) {
      if (a.value(1) === null) return null;
      guardSize(a.number(1) * valueKey(a.value(0)).length);
      return Array.from({ length: a.number(1) }, () => a.value(0));
    },
  }),
  array_distinct: scalar('array', FIRST, {
    generic: 'array<T> => array<T>',
    prepare: comparingElements,
    value: (a) => distinctBy(a.list(0), valueKey),
  }),
  array_union: generic(
    'array<T>, array<T> => array<T>',
    setOperation(COMMON, (a) => a.list(0).concat(a.list(1))),
  ),
  array_except: generic(
    'array<T>, array<T> => array<T>',
    setOperation(FIRST, (a) => sharedItems(a, false)),
  ),
  array_intersect: generic(
    'array<T>, array<T> => array<T>',
    setOperation(
      (args) => arrayType(elementType(args), arrayAt(args, 0).containsNull && arrayAt(args, 1).containsNull),
      (a) => sharedItems(a, true),
    ),
  ),
  arrays_overlap: scalar('any, any', BOOLEAN, {
    generic: 'array<T>, array<T> => boolean',
    prepare: twoArrays,
    nullable: ({ args }) => args.some(isNullable) || holdsNull(args),
    value: overlaps,
  }),
  array_min: generic('array<T> => T', extreme(0)),
  array_max: generic('array<T> => T', extreme(-1)),
  sort_array: scalar('array, const boolean?', FIRST, {
    generic: 'array<T> => array<T>',
    exact: true,
    defaults: [true],
    prepare: comparingElements,
    value: (a) => (a.value(1) ? sorted(a) : sorted(a).reverse()),
  }),
  slice: scalar('array, int, int', FIRST, { generic: 'array<T> => array<T>', value: slice }),
  flatten: scalar('array', flattenedType, {
    generic: 'array<array<T>> => array<T>',
    nullable: ({ args }) => args.some(isNullable) || holdsNull(args),
    value: (a) => (a.list(0).includes(null) ? null : a.list(0).flatMap(asList)),
  }),
  arrays_zip: scalar('array...', zippedType, {
    options: zippedNames,
    plan: '$name($*$names)',
    foldable: false,
    nullTolerant: true,
    value: zipped,
  }),
});
