// Higher-order functions.

import { and, compare, ifElse, intLiteral, isNotNull, isNull } from '../../ir/build.js';
import type { Expression, Lambda, LambdaVariable } from '../../ir/expression.js';
import { isNullable, typeOf } from '../../ir/schema.js';
import { at, distinctBy } from '../../support/collections.js';
import { SqlError } from '../../support/errors.js';
import { THREE_VALUED_EXISTS } from '../../support/settings/functions.js';
import { arrayType, BOOLEAN, type DataType, INT, mapType, sameStructure } from '../../types/data-type.js';
import { typeSql } from '../../types/type-text.js';
import { asNumber, type Value, valueKey } from '../../types/value.js';
import type { LambdaParameter } from '../builder.js';
import { castIfDifferent, widerType } from '../core/coercion.js';
import type { CallValues } from '../table/call-values.js';
import { requireOrderable } from '../table/checks.js';
import { mismatch, wrongType } from '../table/errors.js';
import { generic } from '../table/generic.js';
import {
  type Args,
  argumentType,
  arrayAt,
  type CallScope,
  FIRST,
  type FunctionTable,
  internal,
  mapAt,
  type ResultType,
  type RowScope,
  replaced,
  type ScalarRow,
  type ScalarTraits,
  scalar,
} from '../table/row.js';
import { buildMap, checkedMapType, entriesOf, type MapEntry } from './maps.js';

function higherOrder(takes: string, gives: ResultType, traits: ScalarTraits): ScalarRow {
  return scalar(takes, gives, {
    nullable: ({ args }) => args.some((arg) => arg.kind !== 'Lambda' && isNullable(arg)),
    nullTolerant: true,
    foldable: false,
    codegen: false,
    ...traits,
  });
}

function elementOf(args: Args, index = 0): LambdaParameter {
  const { element, containsNull } = arrayAt(args, index);
  return { type: element, nullable: containsNull };
}

function keyAndValue(args: Args): LambdaParameter[] {
  const { key, value, valueContainsNull } = mapAt(args, 0);
  return [
    { type: key, nullable: false },
    { type: value, nullable: valueContainsNull },
  ];
}

const elementAndIndex = (args: Args, arity: number): LambdaParameter[] =>
  arity === 2 ? [elementOf(args), { type: INT, nullable: false }] : [elementOf(args)];

const orNull = (type: DataType): LambdaParameter => ({ type, nullable: true });

function variable(name: string, parameter: LambdaParameter, scope: RowScope): LambdaVariable {
  return { kind: 'LambdaVariable', id: scope.nextId(), name, ...parameter };
}

const lambda = (body: Expression, ...parameters: LambdaVariable[]): Lambda => ({ kind: 'Lambda', body, parameters });

/** The last argument is a lambda that must give a boolean. */
function testing(args: Args, scope: CallScope): Args {
  const test = at(args, -1);
  if (test.kind !== 'Lambda' || typeOf(test).kind === 'boolean') return args;
  if (typeOf(test).kind !== 'null') throw wrongType(scope.invocation.name, 'a lambda that gives a BOOLEAN', test.body);
  return args.with(-1, { ...test, body: castIfDifferent(test.body, BOOLEAN, scope) });
}

/** Three-valued: `deciding` is the result for one element that settles the whole. */
function quantifier(deciding: boolean): ScalarRow {
  return higherOrder('array, lambda', BOOLEAN, {
    lambda: (args) => [elementOf(args)],
    prepare: testing,
    nullable: ({ args }) => args.some(isNullable),
    value(a) {
      const results = a.list(0).map((item) => a.apply(1, item));
      const twoValued = deciding && !a.evaluator.context.settings.get(THREE_VALUED_EXISTS);
      return results.includes(deciding) ? deciding : results.includes(null) && !twoValued ? null : !deciding;
    },
  });
}

/** Ascending, with nulls last. */
function defaultComparator(args: Args, scope: CallScope): Lambda {
  requireOrderable(elementOf(args).type, scope);
  const [left, right] = [variable('left', elementOf(args), scope), variable('right', elementOf(args), scope)];
  const cases: [Expression, number][] = [
    [and(isNull(left), isNull(right)), 0],
    [isNull(left), 1],
    [isNull(right), -1],
    [compare('<', left, right), -1],
    [compare('>', left, right), 1],
  ];
  const body = cases.reduceRight<Expression>(
    (rest, [test, sign]) => ifElse(test, intLiteral(sign), rest),
    intLiteral(0),
  );
  return lambda(body, left, right);
}

function sortArguments(args: Args, scope: CallScope): Args {
  if (args.length === 1) return [...args, defaultComparator(args, scope)];
  if (argumentType(args, 1).kind === 'int') return args;
  throw mismatch('UNEXPECTED_RETURN_TYPE', 'array_sort', 'takes a comparator that gives an INT');
}

function sortedBy(a: CallValues): Value {
  return a.list(0).toSorted((x, y) => {
    const sign = a.apply(1, x, y);
    if (sign === null) throw new SqlError('COMPARATOR_RETURNS_NULL', 'The comparator of `array_sort` gave null.');
    return asNumber(sign);
  });
}

function foldArguments(args: Args, scope: CallScope): Args {
  const state = argumentType(args, 1);
  if (!sameStructure(state, argumentType(args, 2))) {
    throw wrongType(scope.invocation.name, `a lambda that gives ${typeSql(state)}`, at(args, 2));
  }
  if (args.length === 4) return args;
  const result = variable('id', orNull(state), scope);
  return [...args, lambda(result, result)];
}

function sharedKey(args: Args, scope: RowScope): DataType {
  const key = widerType([mapAt(args, 0).key, mapAt(args, 1).key], scope, !scope.ansi);
  if (key) return key;
  throw mismatch('MAP_ZIP_WITH_DIFF_TYPES', 'map_zip_with', 'takes two maps with one key type');
}

function zippedMaps(a: CallValues): Value {
  const byKey = (index: number): Map<string, Value> =>
    new Map(entriesOf(a.map(index)).map(([key, value]) => [valueKey(key), value]));
  const [left, right] = [byKey(0), byKey(1)];
  const keys = distinctBy(a.map(0).keys.concat(a.map(1).keys), valueKey);
  return {
    keys,
    values: keys.map((key) => a.apply(2, key, left.get(valueKey(key)) ?? null, right.get(valueKey(key)) ?? null)),
  };
}

const resultsArray = (args: Args): DataType => arrayType(argumentType(args, -1), isNullable(at(args, -1)));
const resultsMap = (args: Args): DataType =>
  mapType(mapAt(args, 0).key, argumentType(args, -1), isNullable(at(args, -1)));

const mapEntries = (a: CallValues, change: (entry: MapEntry, result: Value) => MapEntry[]): Value =>
  buildMap(
    entriesOf(a.map(0)).flatMap((entry) => change(entry, a.apply(1, ...entry))),
    a,
  );

export const lambdasTable = (): FunctionTable => ({
  transform: higherOrder('array, lambda', resultsArray, {
    generic: 'array<T>, (T, int) -> U => array<U>',
    lambda: elementAndIndex,
    value: (a) => a.list(0).map((item, index) => a.apply(1, item, index)),
  }),
  filter: higherOrder('array, lambda', FIRST, {
    generic: 'array<T>, (T, int) -> boolean => array<T>',
    lambda: elementAndIndex,
    prepare: testing,
    value: (a) => a.list(0).filter((item, index) => a.apply(1, item, index) === true),
  }),
  exists: generic('array<T>, (T) -> boolean => boolean', quantifier(true)),
  forall: generic('array<T>, (T) -> boolean => boolean', quantifier(false)),
  array_sort: higherOrder('array, lambda?', FIRST, {
    generic: 'array<T>, (T, T) -> int => array<T>',
    lambda: (args) => [elementOf(args), elementOf(args)],
    prepare: sortArguments,
    extra: 'false',
    value: sortedBy,
  }),
  aggregate: higherOrder('array, any, lambda, lambda?', (args) => argumentType(args, 3), {
    generic: 'array<T>, exact U, (U, T) -> U, (U) -> any => any',
    aliases: ['reduce'],
    lambda: (args, _, index) => [orNull(argumentType(args, 1)), ...(index === 2 ? [elementOf(args)] : [])],
    prepare: foldArguments,
    nullable: ({ args }) => isNullable(at(args, 0)) || isNullable(at(args, 3)),
    valueWithNulls: (a) =>
      a.value(0) === null
        ? null
        : a.apply(
            3,
            a.list(0).reduce((state, item) => a.apply(2, state, item), a.value(1)),
          ),
  }),
  zip_with: higherOrder('array, array, lambda', resultsArray, {
    generic: 'array<T>, array<U>, (T, U) -> V => array<V>',
    lambda: (args) => [orNull(elementOf(args).type), orNull(elementOf(args, 1).type)],
    value: (a) =>
      Array.from({ length: Math.max(a.list(0).length, a.list(1).length) }, (_, index) =>
        a.apply(2, a.list(0)[index] ?? null, a.list(1)[index] ?? null),
      ),
  }),
  array_compact: generic(
    'array<T> => array<T>',
    replaced('array', (args, scope) => {
      const item = variable('arg', orNull(elementOf(args).type), scope);
      const filtered = scope.call('filter', ...args, lambda(isNotNull(item), item));
      return scope.spark.has('buildsArraysPlainly') ? filtered : scope.call('KnownNotContainsNull', filtered);
    }),
  ),
  KnownNotContainsNull: internal(
    scalar('array', (args) => arrayType(elementOf(args).type, false), {
      shown: 'knownnotcontainsnull',
      nullTolerant: true,
      value: (a) => a.value(0),
    }),
  ),

  map_filter: higherOrder('map, lambda', FIRST, {
    generic: 'map<K, V>, (K, V) -> boolean => map<K, V>',
    lambda: keyAndValue,
    prepare: testing,
    value: (a) => mapEntries(a, (entry, keep) => (keep === true ? [entry] : [])),
  }),
  transform_keys: higherOrder(
    'map, lambda',
    (args, scope) =>
      checkedMapType(argumentType(args, 1), mapAt(args, 0).value, mapAt(args, 0).valueContainsNull, scope),
    {
      generic: 'map<K, V>, (K, V) -> T => map<T, V>',
      lambda: keyAndValue,
      value: (a) => mapEntries(a, ([, value], key) => [[key, value]]),
    },
  ),
  transform_values: higherOrder('map, lambda', resultsMap, {
    generic: 'map<K, V>, (K, V) -> T => map<K, T>',
    lambda: keyAndValue,
    value: (a) => mapEntries(a, ([key], value) => [[key, value]]),
  }),
  map_zip_with: higherOrder('map, map, lambda', resultsMap, {
    generic: 'map<K, T>, map<K, U>, (K, T, U) -> V => map<K, V>',
    lambda: (args, _arity, _index, scope) => [
      { type: sharedKey(args, scope), nullable: false },
      orNull(mapAt(args, 0).value),
      orNull(mapAt(args, 1).value),
    ],
    prepare(args, scope) {
      const key = sharedKey(args, scope);
      return args.map((arg, index) => (index < 2 ? castIfDifferent(arg, { ...mapAt(args, index), key }, scope) : arg));
    },
    value: zippedMaps,
  }),
});
