import type { Chart } from './cards.js';
import type { Size } from './geometry.js';
import { pictureOf } from './layout.js';
import { sceneOf } from './scene.js';

/** Below this, text is too small to read. */
export const LEGIBLE_SCALE = 0.7;
/** More boxes than this never fit a screen, so there is no need to lay them out to see. */
const MOST_BOXES = 40;
/** A frame of no more steps than this takes as much room folded. */
const FEW_STEPS = 3;
/** How much larger the plan must then be drawn. */
const WORTH_FOLDING = 1.1;

export const scaleToFit = (picture: Size, room: Size): number =>
  Math.min(1, room.width / picture.width, room.height / picture.height);

/** The frames that lie inside `depth` others or more. */
export function foldedFrom({ cards }: Chart, depth: number): Set<string> {
  const frames = cards.flatMap(({ path }) => path.slice(depth));
  return new Set(frames.flatMap(({ id, steps }) => (steps.length > FEW_STEPS ? id : [])));
}

/** Folds from the inside out, until the plan can be read in `room`. Failing that, it folds as far as it helps. */
export function firstFolds(chart: Chart, room: Size): Set<string> {
  const deepest = chart.cards.reduce((most, { path }) => Math.max(most, path.length), 0);
  let best = { folded: foldedFrom(chart, 0), scale: 0 };
  for (let depth = deepest; depth >= 0 && best.scale < LEGIBLE_SCALE; depth--) {
    const folded = foldedFrom(chart, depth);
    const scene = sceneOf(chart, folded);
    const scale = scene.boxes.length <= MOST_BOXES ? scaleToFit(pictureOf(scene), room) : 0;
    if (scale > best.scale * WORTH_FOLDING) best = { folded, scale };
  }
  return best.folded;
}

/** Opens the frames that hide where the `lit` operators are, unless that would bury them in a crowd. */
export function revealing(chart: Chart, folded: ReadonlySet<string>, lit: ReadonlySet<number>): ReadonlySet<string> {
  const hiding = chart.frames.filter(({ id, steps }) => {
    const count = steps.filter(({ index }) => lit.has(index)).length;
    return folded.has(id) && count > 0 && count < steps.length;
  });
  const fewer = new Set([...folded].filter((id) => !hiding.some((frame) => frame.id === id)));
  return hiding.length > 0 && sceneOf(chart, fewer).boxes.length <= 3 * MOST_BOXES ? fewer : folded;
}
