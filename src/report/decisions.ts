import type { CteDecision, CteDeclaration } from '../cte/decision.js';
import { positionOf, type Source, type Span } from '../support/source.js';
import { elsewhere } from './place.js';
import type { CteResult } from './result.js';

/** JSON numbers are exact only up to 2^53. */
export function exactNumber(count: bigint): number | string {
  return count <= BigInt(Number.MAX_SAFE_INTEGER) ? Number(count) : `${count}`;
}

/** The line of a CTE or finding, with its file and cell if those are not the statement's. */
export function placeIn({ span }: { readonly span: Span }, source: Source): Pick<CteResult, 'line' | 'file' | 'cell'> {
  return { line: positionOf(span).line, ...elsewhere(span, source) };
}

/** What was decided for a CTE. One that InlineCTE never saw was substituted or dropped during analysis. */
export function describeDecision(cte: CteDeclaration, decision: CteDecision | undefined, source: Source): CteResult {
  const references = decision?.references ?? cte.substituted?.references ?? 0;
  return {
    name: cte.name,
    ...placeIn(cte, source),
    ...(cte.option && { option: cte.option }),
    decision: decision?.decision ?? (references > 0 ? 'inlined' : 'unused'),
    reason: decision?.reason ?? (references > 0 ? cte.substituted?.why : undefined) ?? 'unreferenced',
    references,
    copies: decision ? exactNumber(decision.copies) : references,
  };
}
