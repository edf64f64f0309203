import { castTo } from '../functions/core/cast.js';
import { resolveBinary } from '../functions/core/operators.js';
import { callFunction } from '../functions/registry.js';
import { intLiteral, longLiteral } from '../ir/build.js';
import type { Attribute, BoundReference, Expression } from '../ir/expression.js';
import { typeOf } from '../ir/schema.js';
import { byPosition, substitute } from '../ir/substitute.js';
import type { Context } from '../support/context.js';
import { defaultSize, isIntegral, LONG } from '../types/data-type.js';
import type { BroadcastExchangeExec, PhysicalPlan } from './operator.js';
import type { BroadcastMode } from './partitioning.js';

/** Integer keys that fit in eight bytes together become one long. */
function packKeys(keys: readonly Expression[], context: Context): readonly Expression[] {
  const [first, ...rest] = keys;
  const types = keys.map(typeOf);
  const bytes = types.reduce((sum, type) => sum + defaultSize(type), 0);
  if (!first || bytes > 8 || !types.every(isIntegral)) return keys;
  const append = (packed: Expression, key: Expression): Expression => {
    const bits = 8 * defaultSize(typeOf(key));
    const shifted = callFunction('shiftleft', [packed, intLiteral(bits)], context);
    const masked = resolveBinary('&', castTo(key, LONG, context), longLiteral((1n << BigInt(bits)) - 1n), context);
    return resolveBinary('|', shifted, masked, context);
  };
  return [rest.reduce(append, castTo(first, LONG, context))];
}

/** A hash table of rows with the columns `input`. */
export function hashedMode(
  keys: readonly Expression[],
  input: readonly Attribute[],
  nullAware: boolean,
  context: Context,
): BroadcastMode {
  const references = input.map(
    ({ type, nullable }, ordinal): BoundReference => ({ kind: 'BoundReference', ordinal, type, nullable }),
  );
  // Of a column that occurs twice, the first position counts.
  const positions = byPosition(input.toReversed(), references.toReversed());
  return { kind: 'hashed', keys: packKeys(keys, context).map((key) => substitute(key, positions)), nullAware };
}

export function broadcast(mode: BroadcastMode, child: PhysicalPlan, context: Context): BroadcastExchangeExec {
  return { kind: 'BroadcastExchangeExec', mode, planId: context.nextId(), child };
}
