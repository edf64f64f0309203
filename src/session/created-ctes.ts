// CREATE TABLE … AS is explained by its query alone. Some releases plan that query differently inside the command.
import { inputsOf } from '../analyzer/ctes/placement.js';
import { isIgnored } from '../report/ignored.js';
import type { CteResult, Finding } from '../report/result.js';
import type { Profile } from '../support/releases/profile.js';
import { positionOf } from '../support/source.js';
import type { CteClause, Query } from '../syntax/query.js';

/** The CTEs that a command would substitute, which are those outside views and subquery expressions. */
function ownCtes(query: Query): CteClause[] {
  const own = query.kind === 'WithQuery' ? query.ctes : [];
  return [...own, ...[...own.map((cte) => cte.query), ...inputsOf(query)].flatMap(ownCtes)];
}

/** Warns of each random CTE that the query keeps by itself, and that the command around it inlines. */
export function findingsInCreate(query: Query, ctes: readonly CteResult[], spark: Profile): Finding[] {
  if (!spark.has('substitutesCtesInCommands')) return [];
  const own = ownCtes(query).filter(({ span }) => !isIgnored('inconsistent-rows', query.span, span));
  const message =
    `only the query by itself keeps it: under CREATE TABLE … AS, Spark ${spark.version} inlines it, so its readers ` +
    'may see different rows. Write it to a staging table first';
  return ctes
    .filter(({ reason }) => reason === 'non-deterministic')
    .filter(({ name, line }) => own.some((cte) => cte.name === name && positionOf(cte.span).line === line))
    .map(({ name, line }) => ({ rule: 'inconsistent-rows', cte: name, line, message }));
}
