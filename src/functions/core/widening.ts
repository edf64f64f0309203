// The common type of two types, under ANSI and legacy rules.
import { zip } from '../../support/collections.js';
import type { Context } from '../../support/context.js';
import { RETAIN_FRACTION_DIGITS } from '../../support/settings/coercion.js';
import { ANSI, CASE_SENSITIVE } from '../../support/settings/general.js';
import { castMayGiveNull } from '../../types/cast-nullability.js';
import {
  arrayType,
  type DataType,
  DOUBLE,
  type Field,
  isAnsiInterval,
  isAtomic,
  isDatetime,
  isFloating,
  isIntegral,
  isNumeric,
  LONG,
  mapType,
  partsOf,
  structType,
  typeEquals,
} from '../../types/data-type.js';
import { decimalFor, holdsDecimal, widerDecimal } from '../../types/decimal.js';
import { widerInterval } from '../../types/interval.js';
import { numericRank } from '../../types/up-cast.js';

type Merge = (a: DataType, b: DataType) => DataType | undefined;

/** Makes a rule that is written for one order of its types serve both. */
const eitherWay =
  (rule: Merge): Merge =>
  (a, b) =>
    rule(a, b) ?? rule(b, a);

function mergeNested(a: DataType, b: DataType, merge: Merge, context: Context): DataType | undefined {
  if (a.kind !== b.kind || partsOf(a).length !== partsOf(b).length) return undefined;
  const parts: Omit<Field, 'name'>[] = [];
  for (const [x, y] of zip(partsOf(a), partsOf(b))) {
    const type = merge(x.type, y.type);
    if (!type) return undefined;
    const nullable = [x, y].some((part) => part.nullable || castMayGiveNull(part.type, type, 'legacy'));
    parts.push({ type, nullable });
  }
  const [first, second] = parts;
  if (a.kind === 'array' && first) return arrayType(first.type, first.nullable);
  if (a.kind === 'map' && first && second)
    return first.nullable ? undefined : mapType(first.type, second.type, second.nullable);
  if (a.kind !== 'struct' || b.kind !== 'struct') return undefined;
  const fold = (name: string): string => (context.settings.get(CASE_SENSITIVE) ? name : name.toLowerCase());
  if (zip(a.fields, b.fields).some(([x, y]) => fold(x.name) !== fold(y.name))) return undefined;
  return structType(zip(a.fields, parts).map(([{ name }, part]) => ({ name, ...part })));
}

const decimalHoldingInteger = eitherWay((a, b) =>
  a.kind === 'decimal' && isIntegral(b) && holdsDecimal(a, decimalFor(b)) ? a : undefined,
);

/** The narrowest type that holds both without loss; no string takes part. */
export function tightestType(a: DataType, b: DataType, context: Context): DataType | undefined {
  if (b.kind === 'null' || typeEquals(a, b)) return a;
  if (a.kind === 'null') return b;
  if (numericRank(a) >= 0 && numericRank(b) >= 0) {
    const wider = numericRank(a) > numericRank(b) ? a : b;
    return wider.kind === 'float' && context.settings.get(ANSI) ? DOUBLE : wider;
  }
  if (isDatetime(a) && isDatetime(b)) return a.kind === 'date' || b.kind === 'timestamp' ? b : a;
  if (isAnsiInterval(a) && isAnsiInterval(b)) return a.kind === b.kind ? widerInterval(a, b) : undefined;
  return decimalHoldingInteger(a, b) ?? mergeNested(a, b, (x, y) => tightestType(x, y, context), context);
}

export function widerDecimalType(a: DataType, b: DataType, context: Context): DataType | undefined {
  if (!isNumeric(a) || !isNumeric(b)) return undefined;
  if (isFloating(a) || isFloating(b)) return DOUBLE;
  return widerDecimal(decimalFor(a), decimalFor(b), context.settings.get(RETAIN_FRACTION_DIGITS));
}

/** Under ANSI a string yields to the other type, widened so that any number in it can be read. */
export const ansiStringPartner = eitherWay((a, b) => {
  if (a.kind !== 'string' || b.kind === 'string') return undefined;
  if (b.kind === 'null') return a;
  if (isNumeric(b)) return isIntegral(b) ? LONG : DOUBLE;
  return isAtomic(b) && !isAnsiInterval(b) ? b : undefined;
});

const legacyStringPartner = eitherWay((a, b) =>
  a.kind === 'string' && isAtomic(b) && !['string', 'binary', 'boolean'].includes(b.kind) ? a : undefined,
);

export function widerOfTwo(a: DataType, b: DataType, context: Context, promoteStrings: boolean): DataType | undefined {
  const stringPartner = context.settings.get(ANSI) ? ansiStringPartner : legacyStringPartner;
  return (
    tightestType(a, b, context) ??
    widerDecimalType(a, b, context) ??
    (promoteStrings ? stringPartner(a, b) : undefined) ??
    mergeNested(a, b, (x, y) => widerOfTwo(x, y, context, promoteStrings), context)
  );
}
