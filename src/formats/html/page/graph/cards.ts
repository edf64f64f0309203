// Steps that follow one another in a line make one card. Folding then decides which cards are drawn.
import type { DrawnPlan } from '../../../../report/drawing/drawing.js';
import { at, distinctBy } from '../../../../support/collections.js';
import { flowOf, type Link, type Step } from './flow.js';
import { type Frame, framesOf, type Path } from './frames.js';

const MOST_STEPS = 6;

export interface Card {
  readonly id: string;
  /** From the top down. */
  readonly steps: Step[];
  readonly path: Path;
  /** The links into it from other cards. */
  readonly inputs: Link[];
}

export interface Chart {
  readonly plan: DrawnPlan;
  /** The result comes first. */
  readonly cards: readonly Card[];
  readonly cardOf: ReadonlyMap<Step, Card>;
  readonly frames: readonly Frame[];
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
    const isInLine = link && !another && !link.isSubquery && link.to.inputs.length === 1;
    const above = isInLine ? cardOf.get(link.to) : undefined;
    const joins = above && above.steps.length < MOST_STEPS && above.path.at(-1) === path.at(-1);
    const card = joins ? above : { id: `card${step.index}`, steps: [], path, inputs: [] };
    card.steps.push(step);
    card.inputs.splice(0, Infinity, ...step.inputs);
    cardOf.set(step, card);
  }
  return { plan, cards: [...new Set(cardOf.values())], cardOf, frames: [...new Set([...paths.values()].flat())] };
}

/** A card, or a folded frame. */
export type Box = { readonly id: string; readonly path: Path } & (
  | { readonly card: Card; readonly frame?: undefined }
  | { readonly frame: Frame; readonly card?: undefined }
);

export interface Arrow {
  readonly from: string;
  readonly to: string;
  /** Other arrows start at the same operator. */
  readonly isShared: boolean;
  readonly isSubquery: boolean;
}

export interface Scene {
  readonly boxes: readonly Box[];
  readonly arrows: readonly Arrow[];
}

/** `folded` holds the ids of folded frames, and of the cards whose inputs are folded. */
export function sceneOf({ cards, cardOf }: Chart, folded: ReadonlySet<string>): Scene {
  const boxOf = (card: Card): Box => {
    const depth = card.path.findIndex(({ id }) => folded.has(id));
    const frame = card.path[depth];
    return frame ? { id: frame.id, path: card.path.slice(0, depth), frame } : { id: card.id, path: card.path, card };
  };
  const reached = new Set([at(cards, 0)]);
  const arrows: Arrow[] = [];
  for (const card of reached) {
    const box = boxOf(card);
    for (const { from, isSubquery } of box.card && folded.has(card.id) ? [] : card.inputs) {
      const input = cardOf.get(from);
      if (!input) continue;
      reached.add(input);
      arrows.push({ from: boxOf(input).id, to: box.id, isShared: from.readers.length > 1, isSubquery });
    }
  }
  return {
    boxes: distinctBy(cards.filter((card) => reached.has(card)).map(boxOf), ({ id }) => id),
    arrows: distinctBy(arrows, ({ from, to }) => `${from} ${to}`).filter(({ from, to }) => from !== to),
  };
}

/** The steps that feed a card, however far down. */
export function stepsBelow(card: Card): Step[] {
  const steps = new Set(card.inputs.map(({ from }) => from));
  for (const step of steps) for (const { from } of step.inputs) steps.add(from);
  return [...steps];
}
