import { quoteIfNeeded } from '../support/names.js';
import type { DataType, SimpleKind } from './data-type.js';
import { DAY_TIME_FIELDS } from './interval.js';

const SIMPLE_NAMES: Readonly<Record<SimpleKind, string>> = {
  null: 'void',
  boolean: 'boolean',
  byte: 'tinyint',
  short: 'smallint',
  int: 'int',
  long: 'bigint',
  float: 'float',
  double: 'double',
  binary: 'binary',
  date: 'date',
  timestamp: 'timestamp',
  timestampNtz: 'timestamp_ntz',
  calendarInterval: 'interval',
  variant: 'variant',
};

/** As plans print it: `struct<a:bigint>`. */
export function typeText(type: DataType): string {
  switch (type.kind) {
    case 'string':
      return type.collation ? `string collate ${type.collation}` : 'string';
    case 'char':
    case 'varchar':
      return `${type.kind}(${type.length})`;
    case 'decimal':
      return `decimal(${type.precision},${type.scale})`;
    case 'time':
      return `time(${type.precision})`;
    case 'yearMonth':
    case 'dayTime':
      return type.start === type.end ? `interval ${type.start}` : `interval ${type.start} to ${type.end}`;
    case 'array':
      return `array<${typeText(type.element)}>`;
    case 'map':
      return `map<${typeText(type.key)},${typeText(type.value)}>`;
    case 'struct':
      return `struct<${type.fields.map((field) => `${field.name}:${typeText(field.type)}`).join(',')}>`;
    default:
      return SIMPLE_NAMES[type.kind];
  }
}

/** As SQL spells it: `STRUCT<a: BIGINT>`. */
export function typeSql(type: DataType): string {
  switch (type.kind) {
    case 'string':
      return type.collation ? `STRING COLLATE ${type.collation}` : 'STRING';
    case 'array':
      return `ARRAY<${typeSql(type.element)}>`;
    case 'map':
      return `MAP<${typeSql(type.key)}, ${typeSql(type.value)}>`;
    case 'struct': {
      const fields = type.fields.map(
        (field) => `${quoteIfNeeded(field.name)}: ${typeSql(field.type)}${field.nullable ? '' : ' NOT NULL'}`,
      );
      return `STRUCT<${fields.join(', ')}>`;
    }
    default:
      return typeText(type).toUpperCase();
  }
}

const OBJECT_NAMES: Readonly<Partial<Record<SimpleKind, string>>> = { int: 'Integer', timestampNtz: 'TimestampNTZ' };

/** As it appears among a function's printed arguments: `StructType(StructField(a,LongType,true))`. */
export function typeObjectText(type: DataType): string {
  switch (type.kind) {
    case 'string':
      return type.collation ? `StringType(${type.collation})` : 'StringType';
    case 'char':
      return `CharType(${type.length})`;
    case 'varchar':
      return `VarcharType(${type.length})`;
    case 'decimal':
      return `DecimalType(${type.precision},${type.scale})`;
    case 'time':
      return `TimeType(${type.precision})`;
    case 'yearMonth':
      return `YearMonthIntervalType(${Number(type.start === 'month')},${Number(type.end === 'month')})`;
    case 'dayTime':
      return `DayTimeIntervalType(${DAY_TIME_FIELDS.indexOf(type.start)},${DAY_TIME_FIELDS.indexOf(type.end)})`;
    case 'array':
      return `ArrayType(${typeObjectText(type.element)},${type.containsNull})`;
    case 'map':
      return `MapType(${typeObjectText(type.key)},${typeObjectText(type.value)},${type.valueContainsNull})`;
    case 'struct': {
      const fields = type.fields.map(
        (field) => `StructField(${field.name},${typeObjectText(field.type)},${field.nullable})`,
      );
      return `StructType(${fields.join(',')})`;
    }
    default:
      return `${OBJECT_NAMES[type.kind] ?? type.kind.charAt(0).toUpperCase() + type.kind.slice(1)}Type`;
  }
}
