import { defineFunction, makeCall } from '../functions/define.js';
import type { Call, Expression } from '../ir/expression.js';
import { typeOf } from '../ir/schema.js';

const KNOWN_NOT_NULL = defineFunction('knownnotnull', {
  foldable: false,
  nullIntolerant: false,
  nullable: () => false,
});

/** Asserts to later rules that `e` is never null. */
export function knownNotNull(e: Expression): Call {
  return makeCall(KNOWN_NOT_NULL, [e], typeOf(e));
}
