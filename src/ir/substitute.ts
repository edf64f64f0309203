import type { Alias, Attribute, Expression, NamedExpression } from './expression.js';
import { mapExpressionChildren, type Rewrite } from './expression-tree.js';
import { oncePerRepeat } from './once.js';

/** Replaces each attribute for which `lookup` has an answer. Replacements are not rewritten in turn. */
export function replaceAttributes(
  root: Expression,
  lookup: (attribute: Attribute) => Expression | undefined,
): Expression {
  if (root.kind === 'Attribute') return lookup(root) ?? root;
  const walk: Rewrite = oncePerRepeat((e) =>
    e.kind === 'Attribute' ? (lookup(e) ?? e) : mapExpressionChildren(e, walk),
  );
  return walk(root);
}

/** Replaces attributes by id. */
export function substitute(e: Expression, replacements: ReadonlyMap<number, Expression>): Expression {
  return replacements.size === 0 ? e : replaceAttributes(e, (attribute) => replacements.get(attribute.id));
}

export function aliasesOf(columns: readonly NamedExpression[]): Map<number, Alias> {
  const aliases = new Map<number, Alias>();
  for (const column of columns) if (column.kind === 'Alias') aliases.set(column.id, column);
  return aliases;
}

/** Puts each aliased expression in place of its attribute. */
export function inlineAliases(e: Expression, aliases: ReadonlyMap<number, Alias>): Expression {
  return aliases.size === 0 ? e : replaceAttributes(e, (attribute) => aliases.get(attribute.id)?.child);
}

export function trimAliases(e: Expression): Expression {
  return e.kind === 'Alias' ? trimAliases(e.child) : mapExpressionChildren(e, trimAliases);
}

/** Maps each column's id to the column at the same position in `to`. */
export function byPosition<T>(from: readonly NamedExpression[], to: readonly T[]): Map<number, T> {
  const mapping = new Map<number, T>();
  from.forEach((column, index) => {
    const target = to[index];
    if (target !== undefined) mapping.set(column.id, target);
  });
  return mapping;
}
