import { typeOf } from '../../ir/schema.js';
import { at } from '../../support/collections.js';
import { SqlError } from '../../support/errors.js';
import { type DataType, decimalType, isFloating, LONG, MAX_PRECISION } from '../../types/data-type.js';
import { boundedDecimal, fitsPrecision, integerDigits, numberToDecimal, rescale } from '../../types/decimal.js';
import type { Rounding } from '../../types/integers.js';
import { asInteger, type Value } from '../../types/value.js';
import { checkedInteger } from '../core/arithmetic-value.js';
import { saturated } from '../core/cast-value.js';
import type { CallValues } from '../table/call-values.js';
import { constantAt } from '../table/checks.js';
import { generic } from '../table/generic.js';
import {
  type Args,
  type CallScope,
  dispatch,
  FIRST,
  type FunctionRow,
  type FunctionTable,
  internal,
  type ScalarRow,
  scalar,
} from '../table/row.js';
import { varied } from '../table/varied.js';

function roundedType(args: Args, scope: CallScope): DataType {
  const type = FIRST(args);
  if (type.kind !== 'decimal') return type;
  const scale = Number(constantAt(args, 1, scope));
  // Rounding up may add a digit before the point.
  const digits = integerDigits(type) + 1;
  if (scale < 0) return decimalType(Math.min(Math.max(digits, 1 - scale), MAX_PRECISION), 0);
  const kept = Math.min(type.scale, scale);
  return decimalType(Math.min(digits + kept, MAX_PRECISION), kept);
}

/** No number has digits this far from the point, so larger scales round alike. */
const FARTHEST_SCALE = 400;

function roundValue(a: CallValues, rounding: Rounding): Value {
  const [from, to] = [a.type(0), a.call.type];
  const scale = a.count > 1 ? Math.max(-FARTHEST_SCALE, Math.min(FARTHEST_SCALE, a.number(1))) : 0;
  if (isFloating(from)) {
    const exact = numberToDecimal(a.number(0));
    if (!exact) return a.number(0);
    const result = Number(`${rescale(exact.unscaled, exact.scale, scale, rounding)}e${-scale}`);
    return from.kind === 'float' ? Math.fround(result) : result;
  }
  const rounded = rescale(asInteger(a.value(0)), from.kind === 'decimal' ? from.scale : 0, scale, rounding);
  if (to.kind !== 'decimal') return checkedInteger(rescale(rounded, scale, 0), to, a.mode);
  const result = rescale(rounded, scale, to.scale);
  if (fitsPrecision(result, to.precision)) return result;
  throw new SqlError('NUMERIC_VALUE_OUT_OF_RANGE.WITHOUT_SUGGESTION', 'The rounded number has too many digits.');
}

function toScale(rounding: Rounding): ScalarRow {
  return scalar('numeric, const int?', roundedType, {
    defaults: [0],
    keeps: ['mode'],
    nullable: true,
    nullTolerant: true,
    value: (a) => roundValue(a, rounding),
  });
}

function wholeType(args: Args): DataType {
  const type = FIRST(args);
  if (type.kind !== 'decimal') return LONG;
  return type.scale === 0 ? type : boundedDecimal(integerDigits(type) + 1, 0);
}

function toWhole(shown: string, rounding: Rounding, round: (x: number) => number): ScalarRow {
  return scalar('double|decimal|long', wholeType, {
    shown,
    nullable: true,
    value: (a) => (isFloating(a.type(0)) ? saturated(round(a.number(0)), LONG) : roundValue(a, rounding)),
  });
}

function directed(shown: string, rounding: Rounding): ScalarRow {
  return scalar('decimal, int', roundedType, {
    shown,
    nullable: true,
    nullTolerant: true,
    value: (a) => roundValue(a, rounding),
  });
}

/** With a scale, `ceil` and `floor` are other functions than without. */
function byArity(whole: string, scaled: string, spelling?: string): FunctionRow {
  return dispatch('any, any?', (args, scope) => {
    if (args.length > 1 && !(typeOf(at(args, 1)).kind === 'int' && typeof constantAt(args, 1, scope) === 'number')) {
      throw new SqlError('NON_FOLDABLE_ARGUMENT', `The scale of \`${scope.invocation.name}\` must be a constant INT.`);
    }
    return varied(scope.call(args.length > 1 ? scaled : whole, ...args), { spelling });
  });
}

export const roundingTable = (): FunctionTable => ({
  round: generic('numeric T => T', toScale('halfUp')),
  bround: generic('numeric T => T', toScale('halfEven')),
  ceil: byArity('Ceil', 'RoundCeil'),
  ceiling: byArity('Ceil', 'RoundCeil', 'ceiling'),
  floor: byArity('Floor', 'RoundFloor'),
  Ceil: internal(toWhole('CEIL', 'ceiling', Math.ceil)),
  Floor: internal(toWhole('FLOOR', 'floor', Math.floor)),
  RoundCeil: internal(directed('ceil', 'ceiling')),
  RoundFloor: internal(directed('floor', 'floor')),
});
