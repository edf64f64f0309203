// Where a CTE cannot be shared within its statement, other statements can store its rows first.

import type { CteDeclaration } from '../../cte/decision.js';
import { isDeterministicPlan, planHas } from '../../ir/patterns.js';
import type { CTERelationDef, LogicalPlan } from '../../ir/plan.js';
import { outputOf } from '../../ir/schema.js';
import { forEachWithSubqueries } from '../../ir/subqueries.js';
import { at, distinctBy, firstRepeat, zip } from '../../support/collections.js';
import { quoteIfNeeded } from '../../support/names.js';
import { spanText } from '../../support/source.js';
import { oneLine } from '../../support/text.js';
import type { CteClause } from '../../syntax/query.js';
import { originOf } from '../executed.js';
import type { CacheScript } from '../result.js';
import { liesIn } from './obstacles.js';
import type { Trial } from './trial.js';

/** The CTEs that `cte` reads, each after those that it reads itself, and `cte` last. */
function needs(cte: CteDeclaration, ctes: readonly CteDeclaration[]): CteDeclaration[] {
  const seen = new Set<number>();
  const ordered: CteDeclaration[] = [];
  const add = (id: number): void => {
    const found = seen.has(id) ? undefined : ctes.find((other) => other.id === id);
    seen.add(id);
    if (!found?.bodies[0]) return;
    forEachWithSubqueries(found.bodies[0], (plan) => {
      if (plan.kind === 'CTERelationRef') add(plan.cteId);
      for (const entry of originOf(plan).toReversed()) add(entry.cte);
    });
    ordered.push(found);
  };
  add(cte.id);
  return ordered;
}

/** The query that stores all of a CTE's rows. A shuffle stands for the storing. */
export function storingPlan(cte: CteDeclaration, { ctes }: Trial): LogicalPlan {
  const needed = needs(cte, ctes).filter(({ view, substituted }) => !view && !substituted);
  const nested = new Set<number>();
  for (const { bodies } of [cte, ...needed])
    forEachWithSubqueries(at(bodies, 0), (plan) => void (plan.kind === 'CTERelationDef' && nested.add(plan.id)));
  const definitions = needed
    .filter(({ id }) => !nested.has(id))
    .map(
      ({ id, name, span, bodies }): CTERelationDef => ({
        kind: 'CTERelationDef',
        id,
        name,
        span,
        child: at(bodies, 0),
      }),
    );
  const body = at(cte.bodies, 0);
  const rows: LogicalPlan = needed.includes(cte)
    ? { kind: 'CTERelationRef', cteId: cte.id, output: outputOf(body) }
    : body;
  const child: LogicalPlan = { kind: 'RepartitionByExpression', keys: [], child: rows };
  return definitions.length > 0 ? { kind: 'WithCTE', definitions, child } : child;
}

const columnList = ({ columns }: CteClause): string =>
  columns.length > 0 ? ` (${columns.map(quoteIfNeeded).join(', ')})` : '';

/** The short names of the tables and views that a plan reads. */
function namesRead(analyzed: LogicalPlan): Set<string | undefined> {
  const names = new Set<string | undefined>();
  forEachWithSubqueries(analyzed, (plan) => {
    if (plan.kind === 'Relation' || plan.kind === 'View')
      names.add((plan.kind === 'View' ? plan.name : plan.table.name).at(-1)?.toLowerCase());
  });
  return names;
}

/** Each CTE becomes a temporary view. All but the last keep their names, by which the later ones read them. */
function cached(clauses: readonly CteClause[]): CacheScript {
  const names = clauses.map(({ name }, index) => quoteIfNeeded(index < clauses.length - 1 ? name : `${name}_cached`));
  const last = at(names, names.length - 1);
  const views = zip(names, clauses).map(
    ([name, clause]) => `CREATE TEMPORARY VIEW ${name}${columnList(clause)} AS\n${spanText(clause.query.span)};`,
  );
  return {
    before: [...views, `CACHE TABLE ${last};`].join('\n'),
    body: `SELECT * FROM ${last}`,
    after: [`UNCACHE TABLE ${last};`, ...names.toReversed().map((name) => `DROP VIEW ${name};`)].join('\n'),
  };
}

function staged(clauses: readonly CteClause[], isRecursive: boolean): CacheScript {
  const { name } = at(clauses, clauses.length - 1);
  const table = quoteIfNeeded(`${name}_staged`);
  const definitions = clauses.map((clause) => {
    const levels = clause.maxRecursion === undefined ? '' : ` MAX RECURSION LEVEL ${clause.maxRecursion}`;
    return `${quoteIfNeeded(clause.name)}${columnList(clause)}${levels} AS (${spanText(clause.query.span)})`;
  });
  const query = `WITH ${isRecursive ? 'RECURSIVE ' : ''}${definitions.join(',\n')}\nSELECT * FROM ${quoteIfNeeded(name)}`;
  return {
    before: `CREATE TABLE ${table} USING parquet AS\n${query};`,
    body: `SELECT * FROM ${table}`,
    after: `DROP TABLE ${table};`,
  };
}

export function cacheScript(cte: CteDeclaration, analyzed: LogicalPlan, trial: Trial): CacheScript | undefined {
  const needed = needs(cte, trial.ctes);
  const bodies = needed.flatMap((each) => each.bodies.slice(0, 1));
  // Spark does not serve a random or recursive query from its cache, and often misses one that has a WITH.
  const isCacheable =
    bodies.every((body) => isDeterministicPlan(body) && !planHas(body, 'WithCTE')) &&
    !needed.some(({ recursive }) => recursive);
  if (cte.view) {
    const name = cte.name.split('.').map(quoteIfNeeded).join('.');
    const works = cte.view.kind === 'view' && isCacheable;
    return works
      ? { before: `CACHE TABLE ${name};`, body: `SELECT * FROM ${name}`, after: `UNCACHE TABLE ${name};` }
      : undefined;
  }
  const written = distinctBy(
    needed.flatMap(({ clause }) => (clause && liesIn(clause.span, trial.statement.span) ? clause : [])),
    (clause) => clause,
  );
  const clauses = written.filter(
    (clause) => !written.some((outer) => outer !== clause && liesIn(clause.span, outer.span)),
  );
  const lower = ({ name }: { readonly name: string }): string => name.toLowerCase();
  const own = clauses.at(-1);
  if (!own || own !== cte.clause || firstRepeat(clauses, lower) || firstRepeat(outputOf(at(cte.bodies, 0)), lower))
    return undefined;
  const read = namesRead(analyzed);
  const isFlat = written.length === clauses.length && !clauses.slice(0, -1).some((clause) => read.has(lower(clause)));
  return isCacheable && isFlat
    ? cached(clauses)
    : staged(
        clauses,
        needed.some(({ recursive }) => recursive),
      );
}

export function scriptText({ name, view }: CteDeclaration, { before, body, after }: CacheScript): string {
  const meanwhile = view ? '' : `, with ${oneLine(quoteIfNeeded(name))} AS (${oneLine(body)})`;
  return `${before}\n-- Now run the statement${meanwhile}.\n${after}`;
}
