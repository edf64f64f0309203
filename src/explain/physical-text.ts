import { holdsPlan } from '../ir/expression.js';
import { createPrinter, type TextOptions } from '../ir/expression-text.js';
import { expressionTree } from '../ir/expression-tree.js';
import type { Printer } from '../ir/function-def.js';
import type { LogicalPlan } from '../ir/plan.js';
import { planTree } from '../ir/plan-tree.js';
import { missingInput } from '../ir/properties.js';
import { hasSubquery, subqueriesOf } from '../ir/subqueries.js';
import { cachedPlanOf } from '../physical/cached-plan.js';
import { isPhysical, type PhysicalPlan } from '../physical/operator.js';
import { operatorExpressions, operatorTree } from '../physical/operator-tree.js';
import { mayHoldSubquery, subqueryUses } from '../physical/subquery.js';
import { logicalNodeText } from './logical-text.js';
import { operatorText } from './operator-text.js';
import { linesText, type TreeLine, treeLines } from './tree-text.js';

/** A physical plan shows logical operators inside recursion loops and cached tables. */
export type ShownNode = PhysicalPlan | LogicalPlan;

export interface PhysicalTextOptions extends TextOptions {
  /** Lists each aggregate's output, as `extended` and `cost` modes do. */
  readonly verbose?: boolean;
}

export function shownChildren(node: ShownNode): readonly ShownNode[] {
  return isPhysical(node) ? operatorTree.children(node) : planTree.children(node);
}

/** The plans that a node holds without being their parent, planned subqueries aside. */
export function heldPlans(node: ShownNode): readonly ShownNode[] {
  if (node.kind === 'InMemoryRelation') return [cachedPlanOf(node)];
  if (!isPhysical(node)) return subqueriesOf(node).map(({ plan }) => plan);
  if (node.kind === 'UnionLoopExec') return [node.loop.anchor, node.loop.recursion];
  if (node.kind === 'InMemoryTableScanExec') return [node.relation];
  if (!mayHoldSubquery(node)) return [];
  // Subqueries stay logical until a rule plans them, which a trace shows.
  const unplanned = operatorExpressions(node).filter(hasSubquery);
  return unplanned.flatMap((e) => expressionTree.collect(e, holdsPlan)).map(({ plan }) => plan);
}

export function innerChildren(node: ShownNode): readonly ShownNode[] {
  return isPhysical(node)
    ? [...heldPlans(node), ...subqueryUses(node).map(({ handle }) => handle.root)]
    : heldPlans(node);
}

/** One line. Without ids, stages are marked but not numbered. */
export function nodeText(node: ShownNode, printer: Printer, verbose = false): string {
  // Spark marks an operator that reads a column which no child gives.
  if (!isPhysical(node))
    return printer.line(`${missingInput(node).size > 0 ? '!' : ''}${logicalNodeText(node, printer)}`);
  const stage = node.stage ? (printer.showIds ? `*(${node.stage}) ` : '* ') : '';
  return printer.line(stage + operatorText(node, printer, verbose));
}

/** One record for each line of the plan. */
export function physicalLines(root: PhysicalPlan, options: PhysicalTextOptions): TreeLine<ShownNode>[] {
  const printer = createPrinter('plan', options);
  const text = (node: ShownNode): string => nodeText(node, printer, options.verbose);
  return treeLines<ShownNode>(root, { text, children: shownChildren, innerChildren });
}

export function physicalText(root: PhysicalPlan, options: PhysicalTextOptions): string {
  return linesText(physicalLines(root, options));
}
