import type { Call, Expression } from '../../ir/expression.js';

/** `call` with some fields replaced and some options added, for variants of a function that differ in nothing else. */
export function varied(call: Expression, changes: Partial<Call>): Expression {
  return call.kind === 'Call' ? { ...call, ...changes, options: { ...call.options, ...changes.options } } : call;
}
