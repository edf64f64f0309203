import type { Expression } from '../../ir/expression.js';
import { isNullable, typeOf } from '../../ir/schema.js';
import { at, zip } from '../../support/collections.js';
import { SqlError } from '../../support/errors.js';
import { MAP_KEY_POLICY } from '../../support/settings/functions.js';
import {
  arrayType,
  containsType,
  type DataType,
  type MapType,
  mapType,
  NULL,
  STRING,
  structType,
} from '../../types/data-type.js';
import { typeSql } from '../../types/type-text.js';
import { asList, asMap, type MapValue, type Value, valueKey } from '../../types/value.js';
import { castIfDifferent, unify, widerType } from '../core/coercion.js';
import type { CallValues } from '../table/call-values.js';
import { allOfKind, pairs } from '../table/checks.js';
import { mismatch, wrongCount, wrongType } from '../table/errors.js';
import {
  type Args,
  arrayAt,
  type CallScope,
  COMMON,
  type FunctionTable,
  mapAt,
  replaced,
  scalar,
} from '../table/row.js';
import { refuseNullType } from './arrays.js';
import { matchKey, wideningDecimals } from './elements.js';

export type MapEntry = readonly [key: Value, value: Value];

export const entriesOf = ({ keys, values }: MapValue): MapEntry[] => zip(keys, values);

export function buildMap(entries: readonly MapEntry[], { evaluator }: CallValues): MapValue {
  const byKey = new Map<string, MapEntry>();
  for (const entry of entries) {
    if (entry[0] === null) throw new SqlError('NULL_MAP_KEY', 'A map cannot have a null key.');
    const key = valueKey(entry[0]);
    if (byKey.has(key) && evaluator.context.settings.get(MAP_KEY_POLICY) === 'EXCEPTION') {
      throw new SqlError('DUPLICATED_MAP_KEY', `A map is given the key ${key} twice.`);
    }
    byKey.set(key, entry);
  }
  const kept = [...byKey.values()];
  return { keys: kept.map(([key]) => key), values: kept.map(([, value]) => value) };
}

export function checkedMapType(key: DataType, value: DataType, valueContainsNull: boolean, scope: CallScope): MapType {
  if (!containsType(key, ({ kind }) => kind === 'map' || kind === 'variant'))
    return mapType(key, value, valueContainsNull);
  throw mismatch('INVALID_MAP_KEY_TYPE', scope.invocation.name, `cannot use ${typeSql(key)} as a key`);
}

/** The keys, or the values, of a call to `map`. */
const side = (args: Args, index: 0 | 1): Expression[] => pairs(args).map((pair) => pair[index]);

function mapArguments(args: Args, scope: CallScope): Args {
  if (args.length % 2 === 1) throw wrongCount('map', 'an even number of arguments', args.length);
  if (args.length === 0) return args;
  const widened = (items: Args, what: string): Args => {
    const type = widerType(items.map(typeOf), scope);
    if (type) return items.map((item) => castIfDifferent(item, type, scope));
    throw mismatch(`CREATE_MAP_${what.toUpperCase()}_DIFF_TYPES`, 'map', `needs one type for every ${what}`);
  };
  return zip(widened(side(args, 0), 'key'), widened(side(args, 1), 'value')).flat();
}

function createdType(args: Args, scope: CallScope): DataType {
  if (args.length === 0) return mapType(NULL, NULL, false);
  return checkedMapType(COMMON(side(args, 0)), COMMON(side(args, 1)), side(args, 1).some(isNullable), scope);
}

function fromEntriesType(args: Args, scope: CallScope): DataType {
  const { element } = arrayAt(args, 0);
  if (element.kind !== 'struct' || element.fields.length !== 2) {
    throw wrongType('map_from_entries', 'an array of pairs', at(args, 0));
  }
  const [key, value] = [at(element.fields, 0), at(element.fields, 1)];
  return checkedMapType(key.type, value.type, value.nullable, scope);
}

function entriesType(args: Args): DataType {
  const { key, value, valueContainsNull } = mapAt(args, 0);
  const fields = [
    { name: 'key', type: key, nullable: false },
    { name: 'value', type: value, nullable: valueContainsNull },
  ];
  return arrayType(structType(fields), false);
}

export const mapsTable = (): FunctionTable => ({
  map: scalar('any...', createdType, {
    prepare: mapArguments,
    nullable: false,
    nullTolerant: true,
    valueWithNulls: (a) => buildMap(pairs(a.all()), a),
  }),
  map_from_arrays: scalar(
    'array, array',
    (args, scope) =>
      checkedMapType(arrayAt(args, 0).element, arrayAt(args, 1).element, arrayAt(args, 1).containsNull, scope),
    {
      generic: 'array<K>, array<V> => map<K, V>',
      value(a) {
        if (a.list(0).length === a.list(1).length) return buildMap(zip(a.list(0), a.list(1)), a);
        throw new SqlError('_LEGACY_ERROR_TEMP_2128', '`map_from_arrays` needs as many values as keys.');
      },
    },
  ),
  map_from_entries: scalar('array', fromEntriesType, {
    nullable: ({ args }) => args.some(isNullable) || arrayAt(args, 0).containsNull,
    value: (a) => (a.list(0).includes(null) ? null : buildMap(pairs(a.list(0).flatMap(asList)), a)),
  }),
  map_concat: scalar('any...', (args) => (args.length > 0 ? COMMON(args) : mapType(STRING, STRING)), {
    generic: 'map<K, V>... => map<K, V>',
    prepare(args, scope) {
      if (args.length === 0) return args;
      if (allOfKind(args, 'map')) return unify('map_concat', args, scope);
      throw mismatch('MAP_CONCAT_DIFF_TYPES', 'map_concat', 'takes only maps');
    },
    nullTolerant: true,
    foldable: false,
    value: (a) => buildMap(a.all().map(asMap).flatMap(entriesOf), a),
  }),
  map_keys: scalar('map', (args) => arrayType(mapAt(args, 0).key), {
    generic: 'map<K, V> => array<K>',
    value: (a) => a.map(0).keys,
  }),
  map_values: scalar('map', (args) => arrayType(mapAt(args, 0).value), {
    generic: 'map<K, V> => array<V>',
    value: (a) => a.map(0).values,
  }),
  map_entries: scalar('map', entriesType, { value: (a) => entriesOf(a.map(0)) }),
  map_contains_key: replaced(
    'map|null, any',
    (args, scope) => scope.call('array_contains', scope.call('map_keys', at(args, 0)), at(args, 1)),
    {
      generic: 'map<K, V>, K => boolean',
      prepare(args, scope) {
        refuseNullType(args, scope);
        return matchKey(args, mapAt(args, 0), scope, wideningDecimals);
      },
    },
  ),
});
