// What is known to be true of every row that an operator outputs. The order of each set is Spark's, because
// InferFiltersFromConstraints prints it.
import { at, groupBy } from '../support/collections.js';
import { memoize } from '../tree/memo.js';
import { constraintsThroughAliases } from './alias-constraints.js';
import { and, compare, conjuncts, isNotNull, or } from './build.js';
import { expressionKey } from './canonical.js';
import type { Attribute, Expression } from './expression.js';
import { ExpressionSet } from './expression-set.js';
import { expressionTree } from './expression-tree.js';
import { expressionHas, isDeterministic } from './patterns.js';
import { isInnerLike, type Join, type LogicalPlan } from './plan.js';
import { isNullIntolerant, referencesOf } from './properties.js';
import { outputOf, outputSet } from './schema.js';
import { hasCorrelatedSubquery } from './subqueries.js';
import { byPosition, replaceAttributes, substitute } from './substitute.js';

function isFieldOfColumn(e: Expression): boolean {
  if (e.kind === 'GetStructField' || e.kind === 'GetArrayStructFields') return isFieldOfColumn(e.child);
  return e.kind === 'Attribute';
}

/** The columns and struct fields that cannot be null when `e` is not, left to right. */
function nullRejected(e: Expression): Expression[] {
  if (isFieldOfColumn(e)) return [e];
  return isNullIntolerant(e) ? expressionTree.children(e).flatMap(nullRejected) : [];
}

const impliedNotNull = memoize((constraint: Expression): readonly Expression[] =>
  constraint.kind === 'IsNotNull' && isFieldOfColumn(constraint.child)
    ? []
    : nullRejected(constraint.kind === 'IsNotNull' ? constraint.child : constraint).map(isNotNull),
);

/** The `isnotnull` tests that follow from `constraints`, then those for the columns of `output` that hold no null. */
export function notNullConstraints(constraints: ExpressionSet, output: readonly Attribute[]): Expression[] {
  const declared = output.filter((column) => !column.nullable).map(isNotNull);
  return [...constraints.items.flatMap(impliedNotNull), ...declared];
}

interface Substitution {
  readonly from: Attribute;
  readonly to: Expression;
}

/** The substitutions that an equality allows: either column for the other, or a cast of a column for a column. */
const substitutionsOf = memoize((e: Expression): readonly Substitution[] => {
  if (e.kind !== 'Comparison' || e.operator !== '=') return [];
  const { left, right } = e;
  const isColumn = (side: Expression): boolean => (side.kind === 'Cast' ? side.child : side).kind === 'Attribute';
  const found: Substitution[] = [];
  if (left.kind === 'Attribute' && isColumn(right)) found.push({ from: left, to: right });
  if (right.kind === 'Attribute' && isColumn(left)) found.push({ from: right, to: left });
  return found;
});

const columnMentions = memoize((e: Expression): readonly { readonly id: number; readonly e: Expression }[] =>
  e.kind === 'IsNotNull' ? [] : [...referencesOf(e)].map(({ id }) => ({ id, e })),
);

function isNullSafeEquality(e: Expression, left: Expression, right: Expression): boolean {
  return (
    e.kind === 'Comparison' && e.operator === '<=>' && expressionKey(e) === expressionKey(compare('<=>', left, right))
  );
}

/** What follows from substituting once across each equality of columns. */
export function equalityConstraints(constraints: ExpressionSet): Expression[] {
  const equalities = constraints.items.filter((e) => e.kind === 'Comparison' && substitutionsOf(e).length > 0);
  if (equalities.length === 0) return [];
  const byColumn = groupBy(constraints.items.flatMap(columnMentions), ({ id }) => id);
  const inferred: Expression[] = [];
  for (const equality of equalities) {
    for (const { from, to } of substitutionsOf(equality)) {
      for (const { e } of byColumn.get(from.id) ?? []) {
        if (e === equality || isNullSafeEquality(e, from, to)) continue;
        inferred.push(replaceAttributes(e, ({ id }) => (id === from.id ? to : undefined)));
      }
    }
  }
  return inferred;
}

/** The constraints of `plan`, in terms of the columns at the same positions in `target`. */
function constraintsAs(plan: LogicalPlan, target: LogicalPlan): ExpressionSet {
  if (plan === target) return constraintsOf(plan);
  const renaming = byPosition(outputOf(plan), outputOf(target));
  return ExpressionSet.from(constraintsOf(plan).items.map((e) => substitute(e, renaming)));
}

/**
 * The constraints of a union of two inputs: those that both have, and for each column an OR of what each says of it.
 */
function eitherConstraints(a: ExpressionSet, b: ExpressionSet): ExpressionSet {
  const common = a.intersect(b);
  const byColumn = (set: ExpressionSet): Map<number, Expression[]> =>
    groupBy(
      set.items.filter((e) => referencesOf(e).size === 1 && !common.has(e)),
      (e) => at([...referencesOf(e)], 0).id,
    );
  const others = byColumn(b);
  const loosened = [...byColumn(a)].flatMap(([id, own]) => {
    const other = others.get(id);
    return other ? [or(own.reduce(and), other.reduce(and))] : [];
  });
  return common.union(loosened);
}

function joinConstraints({ joinType, left, right, condition }: Join): ExpressionSet {
  if (isInnerLike(joinType)) return ExpressionSet.from(constraintsOf(left), constraintsOf(right), conjuncts(condition));
  if (joinType === 'LeftSemi') return constraintsOf(left).union(conjuncts(condition));
  if (joinType === 'FullOuter') return ExpressionSet.EMPTY;
  return constraintsOf(joinType === 'RightOuter' ? right : left);
}

/**
 * What the operator and its inputs state outright. Nothing is inferred yet, and some may mention columns that it does
 * not output.
 */
function directConstraints(plan: LogicalPlan): ExpressionSet {
  switch (plan.kind) {
    case 'Filter':
      return constraintsOf(plan.child).union(conjuncts(plan.condition).filter((e) => !hasCorrelatedSubquery(e)));
    case 'Project':
      return constraintsThroughAliases(constraintsOf(plan.child), plan.projectList, outputSet(plan));
    case 'Aggregate': {
      const keys = plan.aggregates.filter((e) => !expressionHas(e, 'AggregateCall'));
      return constraintsThroughAliases(constraintsOf(plan.child), keys, outputSet(plan));
    }
    case 'Join':
      return joinConstraints(plan);
    case 'Union':
      return plan.children.map((child) => constraintsAs(child, at(plan.children, 0))).reduce(eitherConstraints);
    case 'Intersect':
      return constraintsOf(plan.left).union(constraintsAs(plan.right, plan.left));
    case 'Except':
      return constraintsOf(plan.left);
    case 'Expand':
    case 'WithCTE':
      return ExpressionSet.EMPTY;
    default:
      return 'child' in plan ? constraintsOf(plan.child) : ExpressionSet.EMPTY;
  }
}

export const constraintsOf: (plan: LogicalPlan) => ExpressionSet = memoize((plan: LogicalPlan): ExpressionSet => {
  const direct = directConstraints(plan);
  const columns = outputOf(plan);
  if (direct.size === 0 && columns.every(({ nullable }) => nullable)) return direct;
  const output = outputSet(plan);
  const holds = (e: Expression): boolean => {
    const references = referencesOf(e);
    return references.size > 0 && references.subsetOf(output) && isDeterministic(e);
  };
  const kept = direct.filter(holds);
  const inferred = equalityConstraints(direct).concat(notNullConstraints(direct, columns));
  const added = inferred.filter((e) => !kept.has(e) && holds(e));
  return added.length > 0 ? kept.union(added) : kept;
});
