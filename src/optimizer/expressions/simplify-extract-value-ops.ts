// Takes a part straight from a struct, array or map that is built on the spot.
//
//   Before                            After
//   named_struct('x', a, 'y', b).x    a
//   array(a, b)[1]                    b
//   array(s, t).x                     array(s.x, t.x)
//   map(k, v)[key]                    CASE WHEN key = k THEN v END

import { pairs } from '../../functions/table/checks.js';
import { compare, nullLiteral } from '../../ir/build.js';
import { type Call, type Expression, isCall } from '../../ir/expression.js';
import { fieldOf, typeOf } from '../../ir/schema.js';
import { at } from '../../support/collections.js';
import { expressionRule } from '../rule.js';

function fromArray(e: Call): Expression {
  const [array, index] = [at(e.args, 0), at(e.args, 1)];
  if (!isCall(array, 'array') || index.kind !== 'Literal' || typeof index.value !== 'number') return e;
  return array.args[index.value] ?? nullLiteral(e.type);
}

function fromMap(e: Call): Expression {
  const [map, key] = [at(e.args, 0), at(e.args, 1)];
  if (!isCall(map, 'map') || map.args.length === 0) return e;
  const branches = pairs(map.args).map(([entryKey, value]) => ({ condition: compare('=', key, entryKey), value }));
  return { kind: 'CaseWhen', branches };
}

/** The part that `e` takes of a struct, array or map that is built on the spot; otherwise `e`. */
export function extractFromConstructor(e: Expression): Expression {
  if (e.kind === 'GetStructField') return isCall(e.child, 'named_struct') ? at(e.child.args, 2 * e.ordinal + 1) : e;
  if (e.kind === 'GetArrayStructFields' && isCall(e.child, 'array')) {
    const { ordinal } = e;
    const { name } = fieldOf(e);
    const args = e.child.args.map((child): Expression => ({ kind: 'GetStructField', child, ordinal, name }));
    return { ...e.child, args, type: typeOf(e) };
  }
  if (isCall(e, 'GetArrayItem')) return fromArray(e);
  return isCall(e, 'GetMapValue') ? fromMap(e) : e;
}

export const simplifyExtractValueOps = expressionRule({
  name: 'SimplifyExtractValueOps',
  order: 'bottomUp',
  needs: ['Constructor'],
  rewrite: extractFromConstructor,
});
