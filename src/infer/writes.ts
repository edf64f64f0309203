import type { Assignment, Delete, Insert, Merge, Update } from '../syntax/query.js';
import { isBareWord } from '../syntax/walk.js';
import { requireBoolean, termOf } from './expressions.js';
import { storedRelation } from './relations.js';
import { columnIn, findColumn, type Scope, type Setting } from './scope.js';
import { requalified, type Shape, type Slot, slot, without } from './shape.js';

export function walkInsert(insert: Insert, setting: Setting): void {
  const source = setting.shapeOf(insert.child, setting);
  const { shape, guessed } = storedRelation(insert.table.name, setting);
  const scope = { setting, input: shape };
  const column = (name: string): Slot => slot(name, columnIn(shape, name, setting));
  const partitionNames = insert.partition.map((part) => part.column);
  if (guessed && partitionNames.length > 0) guessed.partitionColumns = partitionNames;
  for (const { column: name, value } of insert.partition) if (value) column(name).term.merge(termOf(value, scope));
  requireBoolean(insert.replaceWhere, scope);
  const dynamic = insert.partition.filter(({ value }) => !value).map((part) => column(part.column));
  const target =
    insert.columns.length > 0 ? insert.columns.map(column) : [...without(shape, partitionNames), ...dynamic];
  if (insert.byName) setting.evidence.byName.push([source, target]);
  else setting.evidence.positional.push([source, target]);
}

function assign(assignments: readonly Assignment[], target: Shape, scope: Scope): void {
  for (const { column, value } of assignments) {
    const term = findColumn(column.name, { setting: scope.setting, input: target });
    if (!isBareWord(value, 'default')) term.merge(termOf(value, scope));
  }
}

function walkMerge(merge: Merge, target: Shape, setting: Setting): void {
  const source = setting.shapeOf(merge.source, setting);
  const inputs = { matched: [...target, ...source], notMatched: source, notMatchedBySource: target };
  requireBoolean(merge.on, { setting, input: inputs.matched });
  for (const { when, condition, assignments } of merge.actions) {
    const scope = { setting, input: inputs[when] };
    requireBoolean(condition, scope);
    if (assignments === 'star') setting.evidence.byName.push([target, source], [source, target]);
    else assign(assignments, target, scope);
  }
}

export function walkChange(change: Merge | Update | Delete, setting: Setting): void {
  const { shape } = storedRelation(change.table.name, setting);
  const target = change.alias === undefined ? shape : requalified(shape, [change.alias]);
  const scope = { setting, input: target };
  if (change.kind === 'Merge') walkMerge(change, target, setting);
  else requireBoolean(change.where, scope);
  if (change.kind === 'Update') assign(change.assignments, target, scope);
}
