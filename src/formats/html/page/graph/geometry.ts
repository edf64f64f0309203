import { doesWork } from './describe.js';
import type { Step } from './flow.js';
import type { Box } from './scene.js';

export interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Rect extends Size {
  readonly left: number;
  readonly top: number;
}

const BOX_WIDTH = 236;
const FOLDED_HEIGHT = 100;
const CARD_PADDING = 4;

export const heightOf = (step: Step): number => (step.pruning ? 52 : doesWork(step) ? 36 : 20);
const heightOfAll = (steps: readonly Step[]): number => steps.reduce((sum, step) => sum + heightOf(step), 0);

export const sizeOf = ({ card }: Box): Size => ({
  width: BOX_WIDTH,
  height: card ? heightOfAll(card.steps) + 2 * CARD_PADDING : FOLDED_HEIGHT,
});

/** How far below its box's top the middle of a step lies. */
export function portOf({ card }: Box, step: Step): number {
  if (!card) return FOLDED_HEIGHT / 2;
  return CARD_PADDING + heightOfAll(card.steps.slice(0, card.steps.indexOf(step))) + heightOf(step) / 2;
}

export const pixels = ({ left, top, width, height }: Rect): Record<string, string> => ({
  left: `${left}px`,
  top: `${top}px`,
  width: `${width}px`,
  height: `${height}px`,
});
