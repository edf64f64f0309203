// CREATE TABLE … AS is explained by its query alone. Some releases plan that query differently inside the command.
import { inputsOf } from '../analyzer/ctes/placement.js';
import { isIgnored } from '../report/ignored.js';
import type { CteResult, Finding, FindingRule } from '../report/result.js';
import type { Profile } from '../support/releases/profile.js';
import { positionOf } from '../support/source.js';
import type { CteClause, Query } from '../syntax/query.js';

/** The CTEs that a command would substitute, which are those outside views and subquery expressions. */
function ownCtes(query: Query): CteClause[] {
  const own = query.kind === 'WithQuery' ? query.ctes : [];
  return [...own, ...[...own.map((cte) => cte.query), ...inputsOf(query)].flatMap(ownCtes)];
}

const WHEN_INLINED: Partial<Record<CteResult['reason'], { readonly rule: FindingRule; readonly effect: string }>> = {
  'non-deterministic': { rule: 'inconsistent-rows', effect: 'its readers may see different rows' },
  'on-purpose': { rule: 'option-ignored', effect: 'it is not shared' },
};

/** Warns of each CTE that the query keeps by itself as non-deterministic, and that the command around it inlines. */
export function findingsInCreate(query: Query, ctes: readonly CteResult[], spark: Profile): Finding[] {
  if (!spark.has('substitutesCtesInCommands')) return [];
  const own = ownCtes(query);
  return ctes.flatMap(({ name, line, reason }) => {
    const clause = own.find((cte) => cte.name === name && positionOf(cte.span).line === line);
    const found = WHEN_INLINED[reason];
    if (!clause || !found || isIgnored(found.rule, query.span, clause.span)) return [];
    const message =
      `only the query by itself keeps it: under CREATE TABLE … AS, Spark ${spark.version} inlines it, so ` +
      `${found.effect}. Write it to a staging table first`;
    return { rule: found.rule, cte: name, line, message };
  });
}
