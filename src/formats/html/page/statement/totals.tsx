import type { JSX } from 'preact';
import type { DrawnOperator, DrawnPlan } from '../../../../report/drawing/drawing.js';
import { briefBytes } from '../../../../support/bytes.js';
import { counted } from '../../../../support/text.js';

const scansOf = ({ operators }: DrawnPlan): DrawnOperator[] =>
  operators.filter(({ table, forBloomFilter }) => table !== undefined && !forBloomFilter);

/** What builds a bloom filter counts as that alone, as it does for `check`. */
function totalsOf(plan: DrawnPlan): Map<string, number> {
  const count = (pattern: RegExp, inBloomFilter = false): number =>
    plan.operators.filter(({ text, forBloomFilter = false }) => forBloomFilter === inBloomFilter && pattern.test(text))
      .length;
  return new Map([
    ['scan', scansOf(plan).length],
    ['shuffle', count(/^Exchange /)],
    ['broadcast', count(/^BroadcastExchange /)],
    ['join', count(/^\w*Join |^CartesianProduct/)],
    ['bloom filter', count(/^Subquery /, true)],
  ]);
}

export function Totals({ plan, baseline }: { plan: DrawnPlan; baseline: DrawnPlan | undefined }): JSX.Element {
  const before = baseline && totalsOf(baseline);
  const bytes = scansOf(plan).reduce((sum, scan) => sum + (scan.bytes ?? Number.NaN), 0);
  return (
    <span class="totals">
      {[...totalsOf(plan)].map(([noun, count]) => {
        const change = count - (before?.get(noun) ?? count);
        if (count === 0 && change === 0) return null;
        return (
          <span key={noun}>
            {counted(count, noun)}
            {change !== 0 && <b class={change > 0 ? 'more' : 'fewer'}>{change > 0 ? `+${change}` : `−${-change}`}</b>}
            {noun === 'scan' && bytes > 0 && ` (${briefBytes(BigInt(bytes))})`}
          </span>
        );
      })}
    </span>
  );
}
