// Replaces constant expressions by their values.
//
//   Before                       After                When
//   a + (1 + 2)                  a + 3
//   size(array(a, b))            2
//   (SELECT a FROM t LIMIT 0)    NULL
//   if(p, 1 / 0, 5)              if(p, 1 / 0, 5.0)    a constant fails in a branch that may never run

import { foldedUnknown, holdsUnknown, isConstant, isUnknown } from '../../functions/core/unknown.js';
import { intLiteral, literal, nullLiteral } from '../../ir/build.js';
import { isConditional } from '../../ir/conditionals.js';
import { type Expression, isCall } from '../../ir/expression.js';
import { expressionTree, mapExpressionChildren, type Rewrite } from '../../ir/expression-tree.js';
import { maxRows } from '../../ir/max-rows.js';
import { oncePerRepeat } from '../../ir/once.js';
import { isFoldable } from '../../ir/properties.js';
import { typeOf } from '../../ir/schema.js';
import { tagged } from '../../ir/tags.js';
import { at } from '../../support/collections.js';
import type { Context } from '../../support/context.js';
import { ANSI } from '../../support/settings/general.js';
import { expressionRule } from '../rule.js';
import { constantValue, valueIfAny } from '../shared/constants.js';

function cannotFail(e: Expression, context: Context): boolean {
  if (e.kind === 'Cast') return !context.settings.get(ANSI) && cannotFail(e.child, context);
  if (isCall(e, 'array') || isCall(e, 'map') || isCall(e, 'named_struct')) {
    return e.args.every((arg) => cannotFail(arg, context));
  }
  return e.kind === 'Attribute' || e.kind === 'Literal';
}

/** The size of an array or map that is built on the spot. */
function knownSize(collection: Expression, context: Context): Expression | undefined {
  if ((!isCall(collection, 'array') && !isCall(collection, 'map')) || !cannotFail(collection, context)) {
    return undefined;
  }
  return intLiteral(collection.args.length / (isCall(collection, 'map') ? 2 : 1));
}

/** Whether other rules can drop a part of `e`, as of `false AND x`, without knowing the rest. */
function isPartlyDecided(e: Expression): boolean {
  if (e.kind === 'And' || e.kind === 'Or') return e.left.kind === 'Literal' || e.right.kind === 'Literal';
  if (e.kind === 'If') return e.condition.kind === 'Literal';
  return e.kind === 'CaseWhen' && e.branches.some(({ condition }) => condition.kind === 'Literal');
}

/** What is built on an unknown constant is another, which later rules treat as they would the literal. */
function foldUnknown(e: Expression, foldChild: Rewrite, context: Context): Expression {
  if (isUnknown(e)) return e;
  const folded = mapExpressionChildren(e, foldChild);
  const isReady = expressionTree.children(folded).every(isConstant) && !isPartlyDecided(folded);
  return isReady ? foldedUnknown(folded, context) : folded;
}

function folding(context: Context): Rewrite {
  const [always, perhaps] = [oncePerRepeat((e) => fold(e, false)), oncePerRepeat((e) => fold(e, true))];
  function fold(e: Expression, inBranch: boolean): Expression {
    if (e.kind === 'Literal' || e.kind === 'Attribute' || e.tags?.failsToFold) return e;
    const size = isCall(e, 'size') ? knownSize(at(e.args, 0), context) : undefined;
    if (size) return size;
    const foldChild = inBranch || isConditional(e) ? perhaps : always;
    if (isFoldable(e)) {
      if (holdsUnknown(e)) return foldUnknown(e, foldChild, context);
      const value = inBranch ? valueIfAny(e, context) : constantValue(e, context);
      if (value !== undefined) return literal(value, typeOf(e));
      if (inBranch) return tagged(e, { failsToFold: true });
    }
    if (e.kind === 'ScalarSubquery' && !e.mayHaveCountBug && maxRows(e.plan) === 0n) return nullLiteral(typeOf(e));
    return mapExpressionChildren(e, foldChild);
  }
  return always;
}

export const constantFolding = expressionRule({
  name: 'ConstantFolding',
  order: 'root',
  needs: ['Literal', 'Call', 'ScalarSubquery'],
  rewrite: (e, context) => folding(context)(e),
});
