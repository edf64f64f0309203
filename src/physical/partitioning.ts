import type { Expression, SortOrder } from '../ir/expression.js';

export interface HashPartitioning {
  readonly kind: 'hash';
  readonly keys: readonly Expression[];
  readonly count: number;
}
export interface RangePartitioning {
  readonly kind: 'range';
  readonly order: readonly SortOrder[];
  readonly count: number;
}
/** How a shuffle can lay out rows. */
export type ShufflePartitioning =
  | HashPartitioning
  | RangePartitioning
  | { readonly kind: 'single'; readonly count: 1 }
  | { readonly kind: 'roundRobin'; readonly count: number };

export type SimplePartitioning = ShufflePartitioning | { readonly kind: 'unknown'; readonly count: number };

/** How an operator's rows are laid out. Every member of a collection is true of them, as after an inner join. */
export type Partitioning =
  | SimplePartitioning
  | { readonly kind: 'collection'; readonly members: readonly SimplePartitioning[]; readonly count: number };

/** The rows as they are, or a hash table by `keys`, which are bound to positions in the input. */
export type BroadcastMode =
  | { readonly kind: 'identity' }
  | { readonly kind: 'hashed'; readonly keys: readonly Expression[]; readonly nullAware: boolean };

/** What an operator asks of the layout of one child. */
export type Distribution =
  | { readonly kind: 'unspecified' }
  | { readonly kind: 'allTuples' }
  | { readonly kind: 'clustered'; readonly keys: readonly Expression[] }
  | { readonly kind: 'ordered'; readonly order: readonly SortOrder[] }
  | { readonly kind: 'broadcast'; readonly mode: BroadcastMode };

export const SINGLE_PARTITION: ShufflePartitioning = { kind: 'single', count: 1 };
export const UNKNOWN_PARTITIONING: Partitioning = { kind: 'unknown', count: 0 };

export function membersOf(partitioning: Partitioning): readonly SimplePartitioning[] {
  return partitioning.kind === 'collection' ? partitioning.members : [partitioning];
}
