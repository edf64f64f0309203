import { keyOf } from '../../catalog/names.js';
import { Registry } from '../../catalog/registry.js';
import type { LogicalPlan } from '../../ir/plan.js';
import { forEachWithSubqueries } from '../../ir/subqueries.js';
import { cachePlan } from '../../physical/prepare.js';
import { qualifiedName } from '../../support/names.js';
import type { Name } from '../../syntax/expression.js';
import type { CacheTable, UncacheTable } from '../../syntax/statement.js';
import type { Execution } from '../execution.js';
import { relationNotFound } from './command.js';
import { createView } from './create-view.js';

function cacheKey(name: Name, { catalog }: Execution): Name {
  return catalog.temporaryViews.get(name) ? name : catalog.storedName(name);
}

export function cacheTable(statement: CacheTable, execution: Execution): void {
  const { name, query, span } = statement;
  const { context, environment } = execution;
  if (query)
    createView(
      { name, query, span, scope: 'temporary', columns: [], replace: false, ifNotExists: false },
      context.settings,
      execution,
    );
  const { plan } = execution.analyze({ kind: 'TableName', name, span });
  const level = [...statement.options].find(([key]) => key.toLowerCase() === 'storagelevel')?.[1];
  const cached = cachePlan(qualifiedName(name), level, execution.plan(plan).optimized, context);
  environment.cache.entries.set(cacheKey(name, execution), { plan, cached });
  environment.cache.firstFreeId = context.nextId();
}

function reads(plan: LogicalPlan, name: Name): boolean {
  let found = false;
  forEachWithSubqueries(plan, (node) => {
    found ||= node.kind === 'SubqueryAlias' && keyOf(node.name) === keyOf(name);
    return !found;
  });
  return found;
}

/** Drops the cached rows of a table or view, and for a permanent one also those that were computed from it. */
export function forgetCached(name: Name, execution: Execution): void {
  const { entries } = execution.environment.cache;
  const key = cacheKey(name, execution);
  entries.delete(key);
  if (key.length < 3) return;
  for (const other of entries.names()) {
    const entry = entries.get(other);
    if (entry && reads(entry.plan, key)) entries.delete(other);
  }
}

export function uncacheTable({ name, ifExists }: UncacheTable, execution: Execution): void {
  if (!name) execution.environment.cache.entries = new Registry();
  else if (ifExists || execution.infers || execution.catalog.relation(name)) forgetCached(name, execution);
  else throw relationNotFound(name, execution.catalog);
}
