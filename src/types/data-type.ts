import { zip } from '../support/collections.js';

export type IntegralKind = 'byte' | 'short' | 'int' | 'long';
export type SimpleKind =
  | IntegralKind
  | 'null'
  | 'boolean'
  | 'float'
  | 'double'
  | 'binary'
  | 'date'
  | 'timestamp'
  | 'timestampNtz'
  | 'calendarInterval'
  | 'variant';

export interface SimpleType {
  readonly kind: SimpleKind;
  /** Only with `null`: the type is still open, and the value need not be null. */
  readonly open?: true;
}
export interface StringType {
  readonly kind: 'string';
  /** Absent for the default, UTF8_BINARY. */
  readonly collation?: string;
}
/** CHAR(n) and VARCHAR(n) occur in schemas and cast targets only; expressions see STRING. */
export interface CharType {
  readonly kind: 'char' | 'varchar';
  readonly length: number;
}
export interface DecimalType {
  readonly kind: 'decimal';
  readonly precision: number;
  readonly scale: number;
}
export interface TimeType {
  readonly kind: 'time';
  readonly precision: number;
}
export type YearMonthField = 'year' | 'month';
export type DayTimeField = 'day' | 'hour' | 'minute' | 'second';
export interface YearMonthType {
  readonly kind: 'yearMonth';
  readonly start: YearMonthField;
  readonly end: YearMonthField;
}
export interface DayTimeType {
  readonly kind: 'dayTime';
  readonly start: DayTimeField;
  readonly end: DayTimeField;
}
export interface ArrayType {
  readonly kind: 'array';
  readonly element: DataType;
  readonly containsNull: boolean;
}
export interface MapType {
  readonly kind: 'map';
  readonly key: DataType;
  readonly value: DataType;
  readonly valueContainsNull: boolean;
}
export interface Field {
  readonly name: string;
  readonly type: DataType;
  readonly nullable: boolean;
}
export interface StructType {
  readonly kind: 'struct';
  readonly fields: readonly Field[];
}

export type DataType =
  | SimpleType
  | StringType
  | CharType
  | DecimalType
  | TimeType
  | YearMonthType
  | DayTimeType
  | ArrayType
  | MapType
  | StructType;

export const NULL: DataType = { kind: 'null' };
export const BOOLEAN: DataType = { kind: 'boolean' };
export const BYTE: DataType = { kind: 'byte' };
export const SHORT: DataType = { kind: 'short' };
export const INT: DataType = { kind: 'int' };
export const LONG: DataType = { kind: 'long' };
export const FLOAT: DataType = { kind: 'float' };
export const DOUBLE: DataType = { kind: 'double' };
export const STRING: DataType = { kind: 'string' };
export const BINARY: DataType = { kind: 'binary' };
export const DATE: DataType = { kind: 'date' };
export const TIMESTAMP: DataType = { kind: 'timestamp' };
export const TIMESTAMP_NTZ: DataType = { kind: 'timestampNtz' };
export const CALENDAR_INTERVAL: DataType = { kind: 'calendarInterval' };
export const VARIANT: DataType = { kind: 'variant' };
export const YEAR_MONTH: YearMonthType = { kind: 'yearMonth', start: 'year', end: 'month' };
export const DAY_TIME: DayTimeType = { kind: 'dayTime', start: 'day', end: 'second' };

export const MAX_PRECISION = 38;

export function decimalType(precision: number, scale: number): DecimalType {
  return { kind: 'decimal', precision, scale };
}
export function arrayType(element: DataType, containsNull = true): ArrayType {
  return { kind: 'array', element, containsNull };
}
export function mapType(key: DataType, value: DataType, valueContainsNull = true): MapType {
  return { kind: 'map', key, value, valueContainsNull };
}
export function structType(fields: readonly Field[]): StructType {
  return { kind: 'struct', fields };
}

export function isIntegral(type: DataType): boolean {
  return type.kind === 'int' || type.kind === 'long' || type.kind === 'short' || type.kind === 'byte';
}
export function isFloating(type: DataType): boolean {
  return type.kind === 'double' || type.kind === 'float';
}
export function isNumeric(type: DataType): boolean {
  return isIntegral(type) || isFloating(type) || type.kind === 'decimal';
}
export function isExactNumeric(type: DataType): boolean {
  return isIntegral(type) || type.kind === 'decimal';
}
export function isNested(type: DataType): type is ArrayType | MapType | StructType {
  return type.kind === 'array' || type.kind === 'map' || type.kind === 'struct';
}

/** Whether `type`, or any type inside it, passes `test`. */
export function containsType(type: DataType, test: (type: DataType) => boolean): boolean {
  if (test(type)) return true;
  if (type.kind === 'array') return containsType(type.element, test);
  if (type.kind === 'map') return containsType(type.key, test) || containsType(type.value, test);
  return type.kind === 'struct' && type.fields.some((field) => containsType(field.type, test));
}

export function isOrderable(type: DataType): boolean {
  return !containsType(type, ({ kind }) => kind === 'map' || kind === 'variant' || kind === 'calendarInterval');
}

/** The type with every nested element nullable, as file sources report it. */
export function asNullable(type: DataType): DataType {
  if (type.kind === 'array') return arrayType(asNullable(type.element));
  if (type.kind === 'map') return mapType(asNullable(type.key), asNullable(type.value));
  if (type.kind !== 'struct') return type;
  return structType(type.fields.map((field) => ({ name: field.name, type: asNullable(field.type), nullable: true })));
}

function matches(a: DataType, b: DataType, exact: boolean): boolean {
  if (a === b) return true;
  switch (a.kind) {
    case 'string':
      return b.kind === 'string' && a.collation === b.collation;
    case 'char':
    case 'varchar':
      return b.kind === a.kind && a.length === b.length;
    case 'decimal':
      return b.kind === 'decimal' && a.precision === b.precision && a.scale === b.scale;
    case 'time':
      return b.kind === 'time' && a.precision === b.precision;
    case 'yearMonth':
    case 'dayTime':
      return b.kind === a.kind && a.start === b.start && a.end === b.end;
    case 'array':
      return (
        b.kind === 'array' && (!exact || a.containsNull === b.containsNull) && matches(a.element, b.element, exact)
      );
    case 'map':
      return (
        b.kind === 'map' &&
        (!exact || a.valueContainsNull === b.valueContainsNull) &&
        matches(a.key, b.key, exact) &&
        matches(a.value, b.value, exact)
      );
    case 'struct':
      return (
        b.kind === 'struct' &&
        a.fields.length === b.fields.length &&
        zip(a.fields, b.fields).every(
          ([x, y]) =>
            (exact ? x.name === y.name && x.nullable === y.nullable : x.name.toLowerCase() === y.name.toLowerCase()) &&
            matches(x.type, y.type, exact),
        )
      );
    default:
      return a.kind === b.kind;
  }
}

export function typeEquals(a: DataType, b: DataType): boolean {
  return matches(a, b, true);
}

/** Equal but for nested nullability and the letter case of field names. */
export function sameType(a: DataType, b: DataType): boolean {
  return matches(a, b, false);
}

/** The bytes that size estimates allow for one value. */
export function defaultSize(type: DataType): number {
  switch (type.kind) {
    case 'null':
    case 'boolean':
    case 'byte':
      return 1;
    case 'short':
      return 2;
    case 'int':
    case 'float':
    case 'date':
    case 'yearMonth':
      return 4;
    case 'long':
    case 'double':
    case 'timestamp':
    case 'timestampNtz':
    case 'time':
    case 'dayTime':
      return 8;
    case 'decimal':
      return type.precision <= 18 ? 8 : 16;
    case 'calendarInterval':
      return 16;
    case 'string':
      return 20;
    case 'char':
    case 'varchar':
      return type.length;
    case 'binary':
      return 100;
    case 'variant':
      return 2048;
    case 'array':
      return defaultSize(type.element);
    case 'map':
      return defaultSize(type.key) + defaultSize(type.value);
    case 'struct':
      return type.fields.reduce((sum, field) => sum + defaultSize(field.type), 0);
  }
}

/** Of two types that differ in nested nullability only, the one that admits the nulls of both. */
export function mergeNullability(a: DataType, b: DataType): DataType {
  if (!isNested(a) || typeEquals(a, b)) return a;
  if (a.kind === 'array' && b.kind === 'array') {
    return arrayType(mergeNullability(a.element, b.element), a.containsNull || b.containsNull);
  }
  if (a.kind === 'map' && b.kind === 'map') {
    const nullable = a.valueContainsNull || b.valueContainsNull;
    return mapType(mergeNullability(a.key, b.key), mergeNullability(a.value, b.value), nullable);
  }
  if (a.kind !== 'struct' || b.kind !== 'struct') return a;
  return structType(
    zip(a.fields, b.fields).map(([x, y]) => ({
      name: x.name,
      type: mergeNullability(x.type, y.type),
      nullable: x.nullable || y.nullable,
    })),
  );
}

export function isTimestamp(type: DataType): boolean {
  return type.kind === 'timestamp' || type.kind === 'timestampNtz';
}
export function isDatetime(type: DataType): boolean {
  return type.kind === 'date' || isTimestamp(type);
}
/** The two SQL interval families; the calendar interval is neither. */
export function isAnsiInterval(type: DataType): type is YearMonthType | DayTimeType {
  return type.kind === 'yearMonth' || type.kind === 'dayTime';
}
export function isInterval(type: DataType): boolean {
  return isAnsiInterval(type) || type.kind === 'calendarInterval';
}
export function isAtomic(type: DataType): boolean {
  return !isNested(type) && type.kind !== 'null' && type.kind !== 'calendarInterval';
}

/** The types directly inside a type, each with whether it admits null. */
export function partsOf(type: DataType): readonly Pick<Field, 'type' | 'nullable'>[] {
  if (type.kind === 'array') return [{ type: type.element, nullable: type.containsNull }];
  if (type.kind !== 'map') return type.kind === 'struct' ? type.fields : [];
  return [
    { type: type.key, nullable: false },
    { type: type.value, nullable: type.valueContainsNull },
  ];
}

/** Applies `change` to each type within `type` that is not nested. */
export function mapLeafTypes(type: DataType, change: (leaf: DataType) => DataType): DataType {
  if (type.kind === 'array') return { ...type, element: mapLeafTypes(type.element, change) };
  if (type.kind === 'map')
    return { ...type, key: mapLeafTypes(type.key, change), value: mapLeafTypes(type.value, change) };
  if (type.kind !== 'struct') return change(type);
  return structType(type.fields.map((field) => ({ ...field, type: mapLeafTypes(field.type, change) })));
}

/** Whether two nested types have one layout, and each pair of their parts passes `test`. */
export function partsMatch(
  a: DataType,
  b: DataType,
  test: (a: Pick<Field, 'type' | 'nullable'>, b: Pick<Field, 'type' | 'nullable'>) => boolean,
): boolean {
  const [left, right] = [partsOf(a), partsOf(b)];
  return a.kind === b.kind && left.length === right.length && zip(left, right).every(([x, y]) => test(x, y));
}

/** Equal but for nested nullability and field names. */
export function sameStructure(a: DataType, b: DataType): boolean {
  return isNested(a) ? partsMatch(a, b, (x, y) => sameStructure(x.type, y.type)) : typeEquals(a, b);
}

export function withoutCharTypes(type: DataType): DataType {
  return mapLeafTypes(type, (leaf) => (leaf.kind === 'char' || leaf.kind === 'varchar' ? STRING : leaf));
}

/** Drops whatever else a column carries. */
export function toField({ name, type, nullable }: Field): Field {
  return { name, type, nullable };
}

/** The element of an array. Any other type stands for itself. */
export const itemOf = (type: DataType): DataType => (type.kind === 'array' ? type.element : type);
