import { keyOf } from '../catalog/names.js';
import { groupBy } from '../support/collections.js';
import type { Name } from '../syntax/expression.js';
import type { NamedTerm, Term } from './term.js';

/** Something whose columns are being guessed: a table, a table function, or a struct that is expanded. */
export interface Owner {
  readonly name: string;
  /** A struct of the columns found so far. */
  readonly row: Term;
}

/** A column that is known to be there. */
export interface Slot extends NamedTerm {
  readonly kind: 'slot';
  readonly qualifier: Name;
  /** A key that USING has merged, which only its qualifier still reaches. */
  readonly merged?: boolean;
}

/** Stands for all the columns of an owner, however many they turn out to be. */
export interface Opening {
  readonly kind: 'opening';
  readonly owner: Owner;
  readonly qualifier: Name;
  /** The keys of columns that were dropped on the way here. */
  readonly dropped: readonly string[];
  readonly mergedKeys: readonly string[];
}

export type Item = Slot | Opening;

/** The columns of a relation, in order. */
export type Shape = readonly Item[];

export function slot(name: string, term: Term, qualifier: Name = []): Slot {
  return { kind: 'slot', name, term, qualifier };
}

export function opening(owner: Owner, qualifier: Name = []): Opening {
  return { kind: 'opening', owner, qualifier, dropped: [], mergedKeys: [] };
}

export function isOpening(item: Item): item is Opening {
  return item.kind === 'opening';
}

/** What `*` selects. */
export function visible(shape: Shape): Item[] {
  return shape.flatMap((item): Item[] => {
    if (item.kind === 'slot') return item.merged ? [] : [item];
    return [{ ...item, dropped: [...item.dropped, ...item.mergedKeys], mergedKeys: [] }];
  });
}

export function requalified(shape: Shape, qualifier: Name): Shape {
  return visible(shape).map((item) => ({ ...item, qualifier }));
}

export function without(shape: Shape, names: readonly string[]): Shape {
  const keys = names.map((name) => keyOf([name]));
  return shape.flatMap((item): Item[] => {
    if (item.kind === 'opening') return [{ ...item, dropped: [...item.dropped, ...keys] }];
    return keys.includes(keyOf([item.name])) ? [] : [item];
  });
}

export function withMergedKeys(shape: Shape, names: readonly string[]): Shape {
  const keys = names.map((name) => keyOf([name]));
  return shape.map((item) => {
    if (item.kind === 'opening') return { ...item, mergedKeys: [...item.mergedKeys, ...keys] };
    return keys.includes(keyOf([item.name])) ? { ...item, merged: true } : item;
  });
}

/** The columns as far as they are known by now. */
export function columnsOf(shape: Shape): NamedTerm[] {
  return visible(shape).flatMap((item) =>
    item.kind === 'slot' ? [item] : item.owner.row.fields().filter(({ name }) => !item.dropped.includes(keyOf([name]))),
  );
}

interface Index {
  readonly slots: ReadonlyMap<string, readonly Slot[]>;
  readonly openings: readonly Opening[];
  /** By each way to write their qualifier. */
  readonly qualified: Map<string, Item[]>;
}

const indexes = new WeakMap<Shape, Index>();

function buildIndex(shape: Shape): Index {
  const qualified = new Map<string, Item[]>();
  for (const item of shape) {
    item.qualifier.forEach((_, start) => {
      const key = keyOf(item.qualifier.slice(start));
      const items = qualified.get(key) ?? [];
      items.push(item.kind === 'slot' ? { ...item, merged: false } : { ...item, mergedKeys: [] });
      qualified.set(key, items);
    });
  }
  const slots = visible(shape).filter((item) => item.kind === 'slot');
  return { slots: groupBy(slots, ({ name }) => keyOf([name])), openings: shape.filter(isOpening), qualified };
}

function indexOf(shape: Shape): Index {
  const index = indexes.get(shape) ?? buildIndex(shape);
  indexes.set(shape, index);
  return index;
}

/** What `qualifier.*` selects. */
export function qualifiedBy(shape: Shape, qualifier: Name): Shape | undefined {
  return indexOf(shape).qualified.get(keyOf(qualifier));
}

/** Where an unqualified name could come from. */
export interface Sources {
  readonly slot: Slot | undefined;
  readonly openings: readonly Opening[];
}

export function sourcesOf(shape: Shape, name: string): Sources {
  const [key, { slots, openings }] = [keyOf([name]), indexOf(shape)];
  return {
    slot: slots.get(key)?.[0],
    openings: openings.filter(({ dropped, mergedKeys }) => !dropped.includes(key) && !mergedKeys.includes(key)),
  };
}
