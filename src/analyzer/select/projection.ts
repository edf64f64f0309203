import { project } from '../../ir/build.js';
import type { NamedExpression } from '../../ir/expression.js';
import type { LogicalPlan } from '../../ir/plan.js';
import { mentionsOf } from '../../ir/properties.js';
import { outputOf, toAttribute } from '../../ir/schema.js';
import { groupBy } from '../../support/collections.js';
import type { Span } from '../../support/source.js';
import type { Environment } from '../environment.js';
import { projectSqlCalls } from '../expressions/sql-function.js';
import { addWindows, splitWindows } from './windows.js';

/** A projection, with the operators that its windows and SQL functions need. */
function projectItems(
  items: readonly NamedExpression[],
  input: LogicalPlan,
  span: Span,
  env: Environment,
): LogicalPlan {
  const split = splitWindows(items, env);
  if (split.windowed.length > 0)
    return addWindows(split, items, projectItems(split.inputs, input, span, env), span, env);
  return project(...projectSqlCalls(split.inputs, input, env));
}

/** The aliases that other items read, in layers that each depend on earlier ones only. */
function aliasLayers(items: readonly NamedExpression[], lateralIds: ReadonlySet<number>): NamedExpression[][] {
  const defined = new Map<number, { readonly alias: NamedExpression; readonly layer: number }>();
  const used = new Set<{ readonly alias: NamedExpression; readonly layer: number }>();
  for (const alias of items) {
    let layer = 0;
    for (const entry of mentionsOf([alias]).flatMap(({ id }) => defined.get(id) ?? [])) {
      used.add(entry);
      layer = Math.max(layer, entry.layer + 1);
    }
    if (alias.kind === 'Alias' && lateralIds.has(alias.id)) defined.set(alias.id, { alias, layer });
  }
  const read = [...defined.values()].filter((entry) => used.has(entry));
  const layers = [...groupBy(read, ({ layer }) => layer)].sort(([a], [b]) => a - b);
  return layers.map(([, entries]) => entries.map(({ alias }) => alias));
}

/** Like a projection, but an item may read the earlier ones whose ids are in `lateralIds`. */
export function buildProjection(
  items: readonly NamedExpression[],
  lateralIds: ReadonlySet<number>,
  input: LogicalPlan,
  span: Span,
  env: Environment,
): LogicalPlan {
  if (lateralIds.size === 0) return projectItems(items, input, span, env);
  const layers = aliasLayers(items, lateralIds);
  const child = layers.reduce((plan, layer) => projectItems([...outputOf(plan), ...layer], plan, span, env), input);
  const computed = new Set(layers.flat());
  const rest = items.map((item) => (computed.has(item) ? toAttribute(item) : item));
  return projectItems(rest, child, span, env);
}
