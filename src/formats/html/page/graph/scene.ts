// What is left to draw once some frames and inputs are folded.
import { distinctBy } from '../../../../support/collections.js';
import type { Card, Chart } from './cards.js';
import type { Link } from './flow.js';
import type { Frame, Path } from './frames.js';

/** A card, or a folded frame. */
export type Box = { readonly id: string; readonly path: Path } & (
  | { readonly card: Card; readonly frame?: undefined }
  | { readonly frame: Frame; readonly card?: undefined }
);

export interface Arrow {
  readonly id: string;
  readonly from: Box;
  readonly to: Box;
  readonly link: Link;
}

export interface Scene {
  /** The result comes first. */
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
  const reached = new Set<Card>();
  const arrows: Arrow[] = [];
  const pending = cards.slice(0, 1);
  for (let card = pending.pop(); card; card = pending.pop()) {
    if (reached.has(card)) continue;
    reached.add(card);
    const to = boxOf(card);
    const links = to.card && folded.has(card.id) ? [] : card.inputs;
    for (const link of links) {
      const from = boxOf(cardOf.get(link.from) ?? card);
      if (from.id !== to.id) arrows.push({ id: `${from.id} ${to.card ? link.to.index : to.id}`, from, to, link });
    }
    pending.push(...links.flatMap(({ from }) => cardOf.get(from) ?? []).reverse());
  }
  return { boxes: distinctBy([...reached].map(boxOf), ({ id }) => id), arrows: distinctBy(arrows, ({ id }) => id) };
}
