import type { LogicalPlan } from '../ir/plan.js';
import type { ViewUse } from '../ir/tags.js';
import type { Span } from '../support/source.js';
import type { CteClause, CteOption } from '../syntax/query.js';

/** Why Spark substitutes the CTEs of a statement during analysis. */
export type Substitution = 'multi-insert' | 'command' | 'row-level-write' | 'legacy-command' | 'legacy-precedence';

/**
 * A CTE as the analyzer met it. One inside a view is declared again, with a new id, at each use of the view. The report
 * treats a view as a CTE too, which is declared once for all its uses.
 */
export interface CteDeclaration {
  readonly id: number;
  readonly name: string;
  /** Its whole definition, with the name as the focus. */
  readonly span: Span;
  /** Absent for a view, and for the source of a MERGE. */
  readonly clause?: CteClause | undefined;
  readonly option?: CteOption | undefined;
  readonly recursive: boolean;
  /** The analyzed body. A substituted CTE has one for each copy, and so none if it is never read. */
  readonly bodies: readonly LogicalPlan[];
  /** Present when Spark substitutes the body during analysis, so that InlineCTE never sees it and no option counts. */
  readonly substituted?:
    | {
        readonly why: Substitution;
        readonly references: number;
      }
    | undefined;
  /** Present for a view or SQL table function, which has a body for each use. The references are those written. */
  readonly view?: { readonly kind: ViewUse['kind']; readonly references: readonly Span[] } | undefined;
}

export type CteReason =
  | 'forced'
  | 'rule-excluded'
  | 'materialized-option'
  | 'not-materialized-option'
  | 'always-inline'
  | 'single-reference'
  | 'deterministic'
  | 'correlated'
  | 'non-deterministic'
  | 'unreferenced';

/** What InlineCTE's deciding half found for one definition. */
export interface CteDecision {
  readonly id: number;
  readonly decision: 'inlined' | 'materialized' | 'unused';
  readonly reason: CteReason;
  /** The references as written. One inside another CTE counts once, however often that CTE is used. */
  readonly references: number;
  /** How many copies of the body there are once every CTE is expanded. */
  readonly copies: bigint;
  /** The body is deterministic once its own references are inlined. */
  readonly deterministic: boolean;
}
