import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { DrawnPlan } from '../../../../report/drawing/drawing.js';
import type { StatementData } from '../../data.js';
import { chartOf } from '../graph/cards.js';
import { Graph } from '../graph/graph.js';
import type { Flag } from '../graph/look.js';
import { type Choice, litOperators } from './choice.js';
import { changeFlags, findingFlags } from './flags.js';
import { Totals } from './totals.js';

function flagsOf(data: StatementData, plan: DrawnPlan): Map<number, Flag> {
  const { before, drawing, after = drawing?.plan } = data;
  if (!before || !after || plan === drawing?.fixed) return findingFlags(data, plan);
  return plan === before ? changeFlags(before, after, 'removed') : changeFlags(plan, before, 'added');
}

interface Props {
  readonly title: string;
  readonly data: StatementData;
  readonly plan: DrawnPlan;
  /** The plan that its totals are compared with. */
  readonly baseline?: DrawnPlan | undefined;
  readonly showsAll: boolean;
  readonly choice: Choice | undefined;
  onChoose(choice: Choice): void;
}

export function PlanView({ title, data, plan, baseline, showsAll, choice, onChoose }: Props): JSX.Element {
  const flags = useMemo(() => flagsOf(data, plan), [data, plan]);
  const chart = useMemo(() => {
    const isNotable = (index: number): boolean =>
      (data.definitions[index]?.references ?? 0) > 1 || data.remarks.some(({ definition }) => definition === index);
    return chartOf(plan, (index) => showsAll || flags.get(index)?.kind === 'found', isNotable);
  }, [data, plan, flags, showsAll]);
  const lit = useMemo(() => litOperators(choice, data, plan), [choice, data, plan]);
  return (
    <section class="plan" aria-label={title}>
      <header>
        <h2>{title}</h2>
        <Totals plan={plan} baseline={baseline} />
      </header>
      <Graph
        chart={chart}
        label={title}
        look={{
          definitions: data.drawing?.definitions ?? [],
          flags,
          lit,
          opened: choice?.kind === 'operator' && choice.plan === plan ? choice.index : undefined,
          onOperator: (index) => onChoose({ kind: 'operator', index, plan }),
        }}
      />
    </section>
  );
}
