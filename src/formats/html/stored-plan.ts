// The plan in a golden file, as far as its text tells: it names no CTEs and no places.

import type { ChangedStatement } from '../../golden/changed-statements.js';
import type { Facts } from '../../golden/format.js';
import { type PlanLine, planLines } from '../../golden/work/plan-lines.js';
import type { DrawnOperator, DrawnPlan } from '../../report/drawing/drawing.js';
import { groupBy, partition, zip } from '../../support/collections.js';
import type { StatementData } from './data.js';

const TABLE = /^(?:(?:FileScan \w+|BatchScan|Scan hive) |Relation )([^[]+?) ?\[/;

/** The operators whose arguments follow their name with no space. */
const CALL_LIKE = /^(Hash|ObjectHash|Sort)Aggregate$|^TakeOrderedAndProject$|^MergeRowsExec$/;

const textOf = ({ operator, text }: PlanLine): string =>
  `${operator}${CALL_LIKE.test(operator) ? '' : ' '}${text}`.trim();

export function storedPlan(text: string): DrawnPlan | undefined {
  const all = planLines(text);
  const below = groupBy(all, ({ parent }) => parent);
  const lines: PlanLine[] = [];
  const pending = all.slice(0, 1);
  for (let line = pending.pop(); line; line = pending.pop()) {
    lines.push(line);
    pending.push(...(below.get(line) ?? []));
  }
  lines.reverse();
  const indexes = new Map(lines.map((line, index) => [line, index]));
  const indexesOf = (some: readonly PlanLine[]): number[] => some.flatMap((line) => indexes.get(line) ?? []);
  const byText = groupBy(lines, textOf);
  const drawn = (line: PlanLine): DrawnOperator => {
    const [inputs, subqueries] = partition(below.get(line) ?? [], (other) => line.inputs.includes(other));
    const table = TABLE.exec(textOf(line))?.[1];
    const reused = line.operator === 'ReusedExchange' ? /\b(?:Broadcast)?Exchange .*/.exec(line.text)?.[0] : undefined;
    // With ids left out, a reuse that fits several exchanges cannot be traced.
    const [target, another] = indexesOf(byText.get(reused ?? '') ?? []);
    return {
      text: textOf(line),
      columns: [],
      table,
      forBloomFilter: line.forBloomFilter || undefined,
      inputs: indexesOf(inputs),
      subqueries: indexesOf(subqueries),
      reuses: another === undefined ? target : undefined,
    };
  };
  return lines.length > 0 ? { operators: lines.map(drawn), copies: [], repeats: [] } : undefined;
}

const tablesIn = (text: string): string[] => storedPlan(text)?.operators.flatMap(({ table }) => table ?? []) ?? [];

/**
 * The plans to compare a statement's drawing with. A golden file may name a table by dbt's id, and has no sizes, so each
 * table gets today's name and size. An adaptive plan shows no reuse, and can be compared only with its like.
 */
export function comparedPlans({ before, after, now }: ChangedStatement): Pick<StatementData, 'before' | 'after'> {
  if (!before) return {};
  const names = new Map(zip(tablesIn(now.plan), tablesIn(after.explain ?? '')));
  const sizes = new Map(after.drawing?.plan.operators.map(({ table, bytes }) => [table, bytes]));
  const planOf = (facts: Facts): DrawnPlan | undefined => {
    const plan = storedPlan(facts.plan);
    const named = (operator: DrawnOperator): DrawnOperator => {
      const table = names.get(operator.table ?? '') ?? operator.table;
      return { ...operator, table, bytes: sizes.get(table) };
    };
    return plan && { ...plan, operators: plan.operators.map(named) };
  };
  return { before: planOf(before), after: /^AdaptiveSparkPlan /m.test(before.plan) ? planOf(now) : undefined };
}
