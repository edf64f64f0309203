// Evaluation while planning, where a value may be out of reach.

import { EvaluationLimit } from '../../functions/core/budget.js';
import { evaluate } from '../../functions/core/evaluate.js';
import { holdsUnknown } from '../../functions/core/unknown.js';
import type { Expression } from '../../ir/expression.js';
import type { Context } from '../../support/context.js';
import { SqlError } from '../../support/errors.js';
import { asNumber, type Value } from '../../types/value.js';

/** Made on first use, since Node 22 cannot put an error in a snapshot. */
let notKnown: EvaluationLimit | undefined;

/** The value of `e`, or the reason why it cannot be computed here. Fails where Spark would. */
export function computedValue(
  e: Expression,
  context: Context,
  row?: ReadonlyMap<number, Value>,
): Value | EvaluationLimit {
  if (holdsUnknown(e)) {
    notKnown ??= new EvaluationLimit('it is not known');
    return notKnown;
  }
  try {
    return evaluate(e, context, row);
  } catch (error) {
    if (error instanceof EvaluationLimit) return error;
    throw error;
  }
}

/** Like `computedValue`, but tells the user of a value that is out of reach, and gives undefined for it. */
export function constantValue(e: Expression, context: Context): Value | undefined {
  const value = computedValue(e, context);
  if (!(value instanceof EvaluationLimit)) return value;
  if (value !== notKnown) context.assume(`${value.message} Spark computes it, so its plan may differ there.`);
  return undefined;
}

/** Like `constantValue`, where Spark too would carry on after a failure. */
export function valueIfAny(e: Expression, context: Context): Value | undefined {
  try {
    return constantValue(e, context);
  } catch (error) {
    if (error instanceof SqlError && error.condition !== 'INTERNAL_ERROR') return undefined;
    throw error;
  }
}

/** The number in a LIMIT or OFFSET, which the analyzer has checked. */
export function constantCount(count: Expression, context: Context): number {
  return asNumber(evaluate(count, context));
}
