import type { CteDeclaration } from '../../cte/decision.js';
import type { Span } from '../../support/source.js';
import type { AnyPlan } from '../executed.js';
import type { FindingRule, FindingSize } from '../result.js';
import type { Scene } from './scene.js';

/** What a check has to say. Neither text ends in a full stop. */
export interface Remark {
  readonly message: string;
  /** What to write instead. */
  readonly remedy?: string | undefined;
  readonly size?: FindingSize | undefined;
}

export interface PlacedRemark extends Remark {
  readonly span: Span;
  /** Given when it is about several places, of which `span` is the first. */
  readonly places?: readonly Span[] | undefined;
  /** Those of the final plan that it is about, where their spans do not tell. */
  readonly operators?: readonly AnyPlan[] | undefined;
  /** Given when it is about a CTE or view as a whole. */
  readonly cte?: CteDeclaration | undefined;
}

interface Rule {
  readonly name: FindingRule;
  /** What it means, in one sentence. */
  readonly doc: string;
}

/** A kind of finding that is asked of each CTE and view. */
export interface CteCheck extends Rule {
  /** `uses` are all declarations that stem from the same place in the text: several in a view that is read twice. */
  check(cte: CteDeclaration, scene: Scene, uses: readonly CteDeclaration[]): Remark | string | undefined;
}

/** A kind of finding that may lie anywhere in the statement. */
export interface StatementCheck extends Rule {
  find(scene: Scene): PlacedRemark[];
}

/** docs/report.md explains each at length, with what to do about it. */
export type FindingCheck = CteCheck | StatementCheck;
