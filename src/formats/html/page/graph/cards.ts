// The steps that rows pass through one after another make one card. A join's other input comes in from the side.
import type { DrawnPlan } from '../../../../report/drawing/drawing.js';
import { flowOf, type Link, type Step } from './flow.js';
import { type Frame, framesOf, type Path } from './frames.js';

const MOST_STEPS = 30;

export interface Card {
  readonly id: string;
  /** In the order in which rows pass them. */
  readonly steps: Step[];
  readonly path: Path;
  /** The links into it from other cards, from its top down. */
  readonly inputs: Link[];
}

export interface Chart {
  readonly plan: DrawnPlan;
  /** The result comes first. */
  readonly cards: readonly Card[];
  readonly cardOf: ReadonlyMap<Step, Card>;
  readonly frames: readonly Frame[];
}

function followsJoin(step: Step): boolean {
  let first: Step | undefined = step;
  while (first?.inputs.length === 1 && first.role !== 'aggregate') first = first.inputs[0]?.from;
  return first?.role === 'join';
}

/** The input that stands right above a step. The two sides of a first join stand side by side, as do a union's. */
function mainInput({ inputs, role }: Step): Link | undefined {
  const rows = inputs.filter(({ isSubquery }) => !isSubquery);
  if (role !== 'join') return rows.length === 1 ? rows[0] : undefined;
  const streamed = rows.filter(({ from }) => from.name !== 'BroadcastExchange');
  return streamed.length === 1 ? streamed[0] : streamed.find(({ from }) => followsJoin(from));
}

export function chartOf(
  plan: DrawnPlan,
  isKept: (operator: number) => boolean,
  isNotable: (definition: number) => boolean,
): Chart {
  const steps = flowOf(plan, isKept);
  const paths = framesOf(plan, steps, isNotable);
  const cardOf = new Map<Step, Card>();
  for (const step of steps) {
    const path = paths.get(step) ?? [];
    const [link, another] = step.readers;
    const below = link && !another && mainInput(link.to) === link ? cardOf.get(link.to) : undefined;
    const joins = below && below.steps.length < MOST_STEPS && below.path.at(-1) === path.at(-1);
    const card = joins ? below : { id: `card${step.index}`, steps: [], path, inputs: [] };
    card.steps.unshift(step);
    card.inputs.splice(0, Infinity, ...step.inputs, ...card.inputs.filter((other) => other !== link));
    cardOf.set(step, card);
  }
  return { plan, cards: [...new Set(cardOf.values())], cardOf, frames: [...new Set([...paths.values()].flat())] };
}
