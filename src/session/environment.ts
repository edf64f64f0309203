import type { TableFact } from '../catalog/table-facts.js';
import type { Cache } from './cache.js';
import type { Clock } from './clock.js';
import type { SessionParts } from './parts.js';
import type { Placeholders } from './variables.js';

/** All of a session that running a statement needs. */
export interface SessionEnvironment {
  readonly parts: SessionParts;
  readonly placeholders: Placeholders;
  readonly cache: Cache;
  readonly facts: readonly TableFact[];
  readonly infers: boolean;
  readonly clock: Clock;
  /** That of a fork of the session. */
  fork(): SessionEnvironment;
}

export const EXPLAIN_MODES = ['simple', 'extended', 'formatted', 'cost'] as const;
export type ExplainMode = (typeof EXPLAIN_MODES)[number];

export interface ExplainOptions {
  /** The name that results carry as `file`. */
  readonly file?: string;
  /** An EXPLAIN statement's own mode wins over this. */
  readonly mode?: ExplainMode;
  /** False gives the plan's text alone, which is quicker. */
  readonly report?: boolean;
  /** False leaves what-ifs out of the report, each of which plans the statement again. */
  readonly whatIf?: boolean;
  /** False leaves `plan`, the tree of operators, out of the report. */
  readonly tree?: boolean;
  /** Adds `drawing` to the report. It serves the HTML page, and its shape may change in any release. */
  readonly drawing?: boolean;
  /** Adds `workload` to the report. It serves the summary of a dbt project, and its shape may change in any release. */
  readonly workload?: boolean;
  /** Adds the plan after each rule that changed it. */
  readonly trace?: boolean;
  /** Spells out control characters in the plan's text, so that each operator takes one line. `stable` implies it. */
  readonly escape?: boolean;
  /** Keeps ids, stage numbers, seeds and locations out of the plan's text, and leaves the clock symbolic. */
  readonly stable?: boolean;
  /** With `stable`, computes the clock's readings all the same: at the pinned moment, or else at 2100-01-01. */
  readonly foldClock?: boolean;
}
