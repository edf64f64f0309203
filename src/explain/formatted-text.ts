import { createPrinter, type TextOptions } from '../ir/expression-text.js';
import type { Printer } from '../ir/function-def.js';
import { isJoin, isPhysical, type PhysicalPlan } from '../physical/operator.js';
import { operatorTree } from '../physical/operator-tree.js';
import { type SubqueryUse, subqueryUses } from '../physical/subquery.js';
import { oneLine } from '../support/text.js';
import { logicalDetails, operatorDetails } from './formatted-details.js';
import { joinTypeText } from './logical-text.js';
import { operatorName } from './operator-text.js';
import { heldPlans, type ShownNode, shownChildren } from './physical-text.js';
import { linesText, treeLines } from './tree-text.js';

type Numbers = Map<ShownNode, number>;

interface HostedSubquery {
  readonly host: PhysicalPlan;
  readonly use: SubqueryUse;
  /** Absent for a reused subquery. */
  readonly plan: PhysicalPlan | undefined;
}

/** Hosts from the top down, and each subquery followed directly by those inside it. */
function hostedSubqueries(root: PhysicalPlan, found: HostedSubquery[] = []): HostedSubquery[] {
  operatorTree.forEach(root, (host) => {
    for (const use of subqueryUses(host)) {
      const plan = 'child' in use.handle.root ? use.handle.root.child : undefined;
      found.push({ host, use, plan });
      if (plan) hostedSubqueries(plan, found);
    }
  });
  return found;
}

/** Numbers children first, then the node, then the plans it holds. Returns the nodes that had no number before. */
function assignNumbers(node: ShownNode, numbers: Numbers, fresh: ShownNode[] = []): ShownNode[] {
  if (numbers.has(node)) return fresh;
  for (const child of shownChildren(node)) assignNumbers(child, numbers, fresh);
  numbers.set(node, numbers.size + 1);
  fresh.push(node);
  for (const held of heldPlans(node)) assignNumbers(held, numbers, fresh);
  return fresh;
}

/**
 * The stage that each heading states. Spark goes through a plan from the top and keeps the last stage that it entered
 * or left, without restoring it on the way back up. The second input of a join thus often gets none, or another's.
 */
function statedStages(root: ShownNode, stages: Numbers = new Map()): Numbers {
  let current: number | undefined;
  const visit = (node: ShownNode, parentStage: number | undefined): void => {
    const stage = isPhysical(node) ? node.stage : undefined;
    if (stage !== parentStage) current = stage;
    if (current) stages.set(node, current);
    for (const held of heldPlans(node)) statedStages(held, stages);
    for (const child of shownChildren(node)) visit(child, stage);
  };
  visit(root, undefined);
  return stages;
}

function nameOf(node: ShownNode): string {
  if (isPhysical(node)) return operatorName(node);
  return node.kind === 'Relation' ? 'LogicalRelation' : node.kind;
}

function outlineText(node: ShownNode, numbers: Numbers, printer: Printer): string {
  if (!isPhysical(node)) return `${nameOf(node)} (${numbers.get(node)})`;
  const type = isJoin(node) ? ` ${node.kind === 'CartesianProductExec' ? 'Inner' : joinTypeText(node, printer)}` : '';
  const side = 'buildSide' in node ? ` ${node.buildSide}` : '';
  return `${node.stage ? '* ' : ''}${nameOf(node)}${type}${side} (${numbers.get(node)})`;
}

function detailsText(node: ShownNode, numbers: Numbers, stages: Numbers, printer: Printer): string {
  const reuse = node.kind === 'ReusedExchangeExec' ? ` [Reuses operator id: ${numbers.get(node.target)}]` : '';
  const stage = stages.has(node) ? ` [codegen id : ${stages.get(node)}]` : '';
  const details = isPhysical(node) ? operatorDetails(node, printer) : logicalDetails(node, printer);
  return `${[`(${numbers.get(node)}) ${nameOf(node)}${stage}${reuse}`, ...details].map(oneLine).join('\n')}\n\n`;
}

/** Spark's `formatted` mode: a numbered outline, the details of each operator, and then the same for each subquery. */
export function formattedText(root: PhysicalPlan, options: TextOptions): string {
  const printer = createPrinter('plan', options);
  const numbers: Numbers = new Map();
  const section = (plan: PhysicalPlan, nodes: readonly ShownNode[]): string => {
    const text = (node: ShownNode): string => oneLine(outlineText(node, numbers, printer));
    const outline = linesText(treeLines<ShownNode>(plan, { text, children: shownChildren, innerChildren: heldPlans }));
    const stages = statedStages(plan);
    return `${outline}\n\n${nodes.map((node) => detailsText(node, numbers, stages, printer)).join('')}`;
  };
  // A reuse can point forward, so every operator is numbered before any is printed.
  const main = assignNumbers(root, numbers);
  const subqueries = hostedSubqueries(root).map((each) => ({
    ...each,
    nodes: each.plan ? assignNumbers(each.plan, numbers) : [],
  }));
  const sections = subqueries.map(({ host, use, plan, nodes }, index) => {
    const heading = `Subquery:${index + 1} Hosting operator id = ${numbers.get(host)} Hosting Expression = ${printer.print(use)}`;
    return `${oneLine(heading)}\n${plan ? section(plan, nodes) : '\n'}`;
  });
  return [section(root, main), sections.length > 0 ? '===== Subqueries =====\n\n' : '', ...sections].join('');
}
