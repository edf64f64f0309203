import type { DrawnDefinition } from '../../../../report/drawing/drawing.js';
import { shortTable } from './describe.js';
import type { Frame } from './frames.js';

/** What makes an operator stand out, with a word for those who cannot see the colour. */
export interface Flag {
  readonly kind: 'repeated' | 'found' | 'minor' | 'added' | 'removed';
  readonly badge: string;
}

/** All that a graph is told about its plan, besides the plan itself. */
export interface Look {
  readonly definitions: readonly DrawnDefinition[];
  readonly flags: ReadonlyMap<number, Flag>;
  /** The operators to light. With none, nothing is dimmed. */
  readonly lit: ReadonlySet<number>;
  /** The operator whose details are open. */
  readonly opened: number | undefined;
  onOperator(index: number): void;
}

export const shortName = ({ name, kind }: DrawnDefinition): string => (kind === 'CTE' ? name : shortTable(name));

export const isAllLit = ({ steps }: Frame, { lit }: Look): boolean => steps.every(({ index }) => lit.has(index));

export const classes = (...names: (string | false | undefined)[]): string => names.filter(Boolean).join(' ');
