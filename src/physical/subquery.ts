import type { Expression, PlannedSubquery, SubqueryHandle } from '../ir/expression.js';
import { expressionTree } from '../ir/expression-tree.js';
import { expressionHas } from '../ir/patterns.js';
import type { OriginalSubquery, PhysicalPlan, SubqueryRoot } from './operator.js';
import { operatorExpressions } from './operator-tree.js';
import { operatorKey } from './properties/key.js';

export function subqueryName(root: OriginalSubquery, showIds: boolean): string {
  return showIds ? `${root.label}#${root.id}` : root.label;
}

export function subqueryIdText(root: OriginalSubquery, showIds: boolean): string | undefined {
  return showIds ? `[id=#${root.planId}]` : undefined;
}

/** The plan behind a PlannedSubquery expression. */
export class PhysicalSubquery implements SubqueryHandle {
  constructor(readonly root: SubqueryRoot) {}

  text(children: readonly string[], showIds: boolean): string {
    const original = this.root.kind === 'ReusedSubqueryExec' ? this.root.target : this.root;
    const name = subqueryName(original, showIds);
    if (children.length > 0) return `${children.join(', ')} IN ${name}`;
    const id = subqueryIdText(original, showIds);
    return `${original === this.root ? '' : 'ReusedSubquery '}Subquery ${name}${id ? `, ${id}` : ''}`;
  }

  key(): number {
    return operatorKey(this.root);
  }
}

export type SubqueryUse = PlannedSubquery & { readonly handle: PhysicalSubquery };

export function isSubqueryUse(e: Expression): e is SubqueryUse {
  return e.kind === 'PlannedSubquery' && e.handle instanceof PhysicalSubquery;
}

/** The planned subqueries in one operator's expressions, in printing order. Each one's plan is `handle.root`. */
export function subqueryUses(plan: PhysicalPlan): SubqueryUse[] {
  return operatorExpressions(plan).flatMap((e) =>
    expressionHas(e, 'PlannedSubquery') ? expressionTree.collect(e, isSubqueryUse) : [],
  );
}
