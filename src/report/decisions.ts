import type { CteDecision, CteDeclaration } from '../cte/decision.js';
import { positionOf, type Source } from '../support/source.js';
import type { CteResult } from './result.js';

/** JSON numbers are exact only up to 2^53. */
export function exactNumber(count: bigint): number | string {
  return count <= BigInt(Number.MAX_SAFE_INTEGER) ? Number(count) : `${count}`;
}

/** What was decided for a CTE. One that InlineCTE never saw was substituted or dropped during analysis. */
export function describeDecision(cte: CteDeclaration, decision: CteDecision | undefined, source: Source): CteResult {
  const references = decision?.references ?? cte.substituted?.references ?? 0;
  return {
    name: cte.name,
    line: positionOf(cte.span).line,
    ...(cte.span.source.name !== source.name && { file: cte.span.source.name }),
    ...(cte.option && { option: cte.option }),
    decision: decision?.decision ?? (references > 0 ? 'inlined' : 'unused'),
    reason: decision?.reason ?? (references > 0 ? cte.substituted?.why : undefined) ?? 'unreferenced',
    references,
    copies: decision ? exactNumber(decision.copies) : references,
  };
}

export function describeDecisions(
  ctes: readonly CteDeclaration[],
  decisions: ReadonlyMap<number, CteDecision>,
  source: Source,
): CteResult[] {
  return ctes.map((cte) => describeDecision(cte, decisions.get(cte.id), source));
}
