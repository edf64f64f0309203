import { memoize } from '../tree/memo.js';
import { AttributeSet } from './attribute-set.js';
import type { Attribute, Expression } from './expression.js';
import { expressionTree, mapExpressionChildren } from './expression-tree.js';
import { isRepeat } from './once.js';
import type { LogicalPlan } from './plan.js';
import { expressionsOf, planTree } from './plan-tree.js';
import { outputOf, outputSet, requiredChildOutput } from './schema.js';

const mentionsIn: (root: Expression) => readonly Attribute[] = memoize((root: Expression): readonly Attribute[] => {
  const found: Attribute[] = [];
  const walk = (e: Expression): Expression => {
    if (e.kind === 'Attribute') found.push(e);
    else if (e !== root && isRepeat(e)) for (const attribute of mentionsIn(e)) found.push(attribute);
    else if (
      e.kind === 'ScalarSubquery' ||
      e.kind === 'Exists' ||
      e.kind === 'ListQuery' ||
      e.kind === 'LateralSubquery'
    ) {
      for (const outer of e.outer) walk(outer);
      const own = outputSet(e.plan);
      for (const attribute of mentionsOf(e.joinCondition)) if (!own.has(attribute)) found.push(attribute);
    } else mapExpressionChildren(e, walk);
    return e;
  };
  walk(root);
  return found;
});

/** Every mention of an attribute, repeats included. A subquery mentions what it reads of the enclosing query. */
export function mentionsOf(expressions: Iterable<Expression>): Attribute[] {
  const found: Attribute[] = [];
  for (const item of expressions) {
    // What an alias names outlives the alias, and the lists that it stands in.
    const e = item.kind === 'Alias' ? item.child : item;
    if (e.kind === 'Attribute') found.push(e);
    else for (const attribute of mentionsIn(e)) found.push(attribute);
  }
  return found;
}

export const referencesOf = memoize((e: Expression): AttributeSet => AttributeSet.from(mentionsOf([e])));

export function referencesOfAll(expressions: Iterable<Expression>): AttributeSet {
  return AttributeSet.from(mentionsOf(expressions));
}

const projectionReferences = memoize((columns: readonly Expression[]): AttributeSet => referencesOfAll(columns));

const operatorReferences = memoize((plan: LogicalPlan): AttributeSet => {
  const own = referencesOfAll(expressionsOf(plan));
  if (plan.kind === 'Generate') return own.union(requiredChildOutput(plan));
  if (plan.kind === 'LateralJoin') return own.minus(outputSet(plan.right.plan));
  if (plan.kind === 'DomainJoin') return own.minus(AttributeSet.from(plan.domain));
  return own;
});

/** The attributes that an operator needs from its children. The commonest are cached by their expressions. */
export function planReferences(plan: LogicalPlan): AttributeSet {
  if (plan.kind === 'Project') return projectionReferences(plan.projectList);
  const condition = plan.kind === 'Filter' || plan.kind === 'Join' ? plan.condition : undefined;
  return condition ? referencesOf(condition) : operatorReferences(plan);
}

export function inputOf(plan: LogicalPlan): readonly Attribute[] {
  if (plan.kind === 'Join') return outputOf(plan.left).concat(outputOf(plan.right));
  return 'child' in plan && plan.kind !== 'WithCTE' ? outputOf(plan.child) : planTree.children(plan).flatMap(outputOf);
}

/** The attributes that an operator reads though no child gives them. */
export function missingInput(plan: LogicalPlan): AttributeSet {
  if (plan.kind === 'WriteTable') return AttributeSet.EMPTY;
  return planReferences(plan).minus(AttributeSet.from(inputOf(plan)));
}

/** Whether `plan` outputs all that `e` reads. */
export function canEvaluate(e: Expression, plan: LogicalPlan): boolean {
  return referencesOf(e).subsetOf(outputSet(plan));
}

const innerIsFoldable = memoize((e: Expression): boolean => {
  switch (e.kind) {
    case 'Call':
      return e.fn.foldable && e.args.every(isFoldable);
    case 'Cast':
    case 'And':
    case 'Or':
    case 'Not':
    case 'Comparison':
    case 'Arithmetic':
    case 'IsNull':
    case 'IsNotNull':
    case 'In':
    case 'InSet':
    case 'If':
    case 'CaseWhen':
    case 'GetStructField':
    case 'GetArrayStructFields':
      return expressionTree.children(e).every(isFoldable);
    default:
      return false;
  }
});

/** Whether Spark would replace `e` by its value. An alias is not foldable, though its child may be. */
export function isFoldable(e: Expression): boolean {
  return e.kind === 'Literal' || (e.kind !== 'Attribute' && innerIsFoldable(e));
}

/** A call such as `current_user()`, which is the same in all rows, but no constant until it is replaced. */
export function isSessionValue(e: Expression): boolean {
  return e.kind === 'Call' && e.args.length === 0 && e.fn.deterministic && !e.fn.foldable && !!e.fn.replacement;
}

/** Whether this node gives null for any null child. */
export function isNullIntolerant(e: Expression): boolean {
  switch (e.kind) {
    case 'Attribute':
    case 'Cast':
    case 'Not':
    case 'Arithmetic':
    case 'GetStructField':
    case 'GetArrayStructFields':
      return true;
    case 'Comparison':
      return e.operator !== '<=>';
    case 'Call':
      return e.fn.nullIntolerant;
    default:
      return false;
  }
}

export function isThrowable(e: Expression): boolean {
  return expressionTree.some(e, (node) => node.kind === 'Call' && node.fn.throwable === true);
}
