import { holdsUnknown } from '../../functions/core/unknown.js';
import { andAll, conjuncts } from '../../ir/build.js';
import type { Expression } from '../../ir/expression.js';
import type { Join, LogicalPlan } from '../../ir/plan.js';
import { planTree } from '../../ir/plan-tree.js';
import { referencesOf } from '../../ir/properties.js';
import { sizeOf } from '../../ir/statistics.js';
import { forEachWithSubqueries } from '../../ir/subqueries.js';
import type { Table } from '../../ir/table.js';
import { tokenize, VARIABLE } from '../../parser/lexer.js';
import type { JoinExec, PhysicalPlan } from '../../physical/operator.js';
import { type Span, spanKey, spanText } from '../../support/source.js';
import type { Expr } from '../../syntax/expression.js';
import { hasFewRows } from '../few-rows.js';
import { inputOf, inputsOf, sizeOfTables, smallBytes, wholeScans } from '../sizes.js';
import type { FindingCheck } from './check.js';
import { causeOf, isNotIn, linksOf, operandsOf } from './join-causes.js';
import { isLookup } from './lookups.js';
import type { Scene } from './scene.js';
import { tablesText } from './wording.js';

/** A join as the SQL has it, with the conjuncts of the WHERE over its FROM clause. */
interface Written {
  readonly join: Join;
  readonly where: readonly Expression[];
}

/** The joins of one FROM clause all start where it does. */
const keyOf = (span: Span): string => `${span.end} ${spanKey(span)}`;

function writtenJoins(analyzed: LogicalPlan): Map<string, Written> {
  const found = new Map<string, Written>();
  const note = (plan: LogicalPlan, where: readonly Expression[]): void => {
    if (plan.kind === 'Join' && plan.span && !found.has(keyOf(plan.span)))
      found.set(keyOf(plan.span), { join: plan, where });
    if (plan.kind === 'Join' || plan.kind === 'Project')
      for (const child of planTree.children(plan)) note(child, where);
  };
  forEachWithSubqueries(analyzed, (plan) => {
    if (plan.kind === 'Filter') note(plan.child, conjuncts(plan.condition));
    else if (plan.kind === 'Join') note(plan, []);
  });
  return found;
}

/** Whether a variable with no value may hold the equality that the join lacks. */
function isIncomplete({ join, where }: Written): boolean {
  const { span, condition, tags } = join;
  const isOpen = (e: Expression): boolean => holdsUnknown(e) && referencesOf(e).size === 0;
  if ([...conjuncts(condition), ...where].some(isOpen)) return true;
  if (!span) return false;
  // One that follows the join stood for a clause, and was left out.
  const own = tags?.on ? spanText(tags.on.span) : '';
  return /^\s*[${]/.test(span.source.text.slice(span.end)) || [...tokenize(own)].some(({ code }) => code === VARIABLE);
}

const isPlaced = (e: Expr): boolean => e.kind === 'Column' && e.name.length > 1;

/** An equality between columns that are not all qualified. */
function mayLink(e: Expr): boolean {
  if (e.kind !== 'Binary' || !['=', '<=>'].includes(e.operator)) return false;
  const sides = [e.left, e.right];
  return !sides.every(isPlaced) && !sides.some(({ kind }) => kind === 'Constant');
}

/** Whether the join may have keys under the real schema, where a column is another table's or is never null. */
function restsOnGuess(join: Join, written: Written | undefined): boolean {
  if (conjuncts(join.condition).some(isNotIn)) return true;
  const on = written?.join.tags?.on;
  if (on) {
    const parts = operandsOf(on, 'and');
    return parts.some(mayLink) || (!join.condition && !parts.every((e) => e.kind === 'Binary' && e.operator === '='));
  }
  const equatesColumns = (e: Expression): boolean =>
    e.kind === 'Comparison' && e.operator === '=' && [e.left, e.right].every((side) => referencesOf(side).size > 0);
  return written !== undefined && [...conjuncts(written.join.condition), ...written.where].some(equatesColumns);
}

/** CROSS JOIN and `ON true` ask for every pair, unless their own query goes on to compare the sides. */
function asksForEveryPair({ join, where }: Written): boolean {
  const { joinType, condition } = join;
  const isCross = joinType === 'Cross' || (condition !== undefined && referencesOf(condition).size === 0);
  return isCross && linksOf({ ...join, condition: andAll([...conjuncts(condition), ...where]) }).length === 0;
}

/** Whether the writer is likely to know that every pair of rows is made, and that they are few. */
function seemsMeant({ left, right }: JoinExec, join: Join, written: Written | undefined, { settings }: Scene): boolean {
  const wholeTables = (side: PhysicalPlan): Table[] => wholeScans(side).flatMap((scan) => inputOf(scan) ?? []);
  const isLarge = ({ sizeInBytes = 0n }: Table): boolean => sizeInBytes > smallBytes(settings);
  const isLinked = linksOf(join).length > 0;
  if (written ? asksForEveryPair(written) : !isLinked)
    return ![left, right].every((side) => wholeTables(side).some(isLarge));
  // A comma with no link most often brings in one row, such as of parameters, that a filter picks.
  const mayBeOneRow = (side: PhysicalPlan): boolean => wholeTables(side).length === 0 && !inputsOf(side).some(isLarge);
  return !isLinked && !written?.join.condition && [left, right].some(mayBeOneRow);
}

function hasSmallSide(operator: JoinExec, join: Join, { settings }: Scene): boolean {
  return (['left', 'right'] as const).some(
    (side) =>
      hasFewRows(operator[side], settings) ||
      sizeOf(join[side]) <= smallBytes(settings) ||
      // Its author says that it is small. If it is known not to be, that is a large broadcast.
      join.hint?.[side] === 'broadcast',
  );
}

export const nestedLoopJoin: FindingCheck = {
  name: 'nested-loop-join',
  doc: 'A nested-loop or cartesian join has two sides that are not small.',
  find(scene) {
    let joins: Map<string, Written> | undefined;
    return scene.measurement.runs.flatMap(({ operator }) => {
      if (operator.kind !== 'BroadcastNestedLoopJoinExec' && operator.kind !== 'CartesianProductExec') return [];
      const { logical: join, span, left, right } = operator;
      if (join?.kind !== 'Join' || !span || hasSmallSide(operator, join, scene)) return [];
      joins ??= writtenJoins(scene.analyzed);
      const written = joins.get(keyOf(span));
      const tables = inputsOf(operator);
      if (written && isIncomplete(written)) return [];
      if (tables.some(({ inferred }) => inferred) && restsOnGuess(join, written)) return [];
      if (tables.every(({ sizeInBytes }) => sizeInBytes === undefined) && isLookup(join)) return [];
      if (seemsMeant(operator, join, written, scene)) return [];
      const { message, remedy } = causeOf(join);
      return {
        span,
        message: `${message}, so Spark compares every row from ${tablesText(left)} with every row from ${tablesText(right)}`,
        remedy,
        size: sizeOfTables(tables),
        operators: [operator],
      };
    });
  },
};
