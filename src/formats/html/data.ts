// What the command hands to the page's script. Anything that needs the planner's knowledge is put into words before.
import type { Drawing, DrawnPlan } from '../../report/drawing/drawing.js';

export const DATA_ID = 'data';

/** `grave`: wrong rows, a failure or a regression. `waste`: avoidable work. */
export type Tone = 'grave' | 'waste' | 'note' | 'good';

/** A finding, or a change that `check` found. */
export interface Remark {
  readonly label: string;
  readonly tone: Tone;
  /** The CTE or view that it is about. */
  readonly subject?: string | undefined;
  readonly message: string;
  readonly size?: string | undefined;
}

/** A statement, and what to choose in it: one of its remarks or definitions. */
export interface Route {
  readonly statement: number;
  readonly chosen?: { readonly kind: 'remark' | 'definition'; readonly index: number } | undefined;
}

export interface RankedRemark extends Remark {
  readonly place: string;
  readonly bytes?: number | undefined;
  readonly advice?: string | undefined;
  /** The statements that have it. */
  readonly found: readonly Route[];
}

export interface StatementRemark extends Remark {
  readonly remedy?: string | undefined;
  /** Indexes into the drawing. */
  readonly finding?: number | undefined;
  readonly definition?: number | undefined;
}

export interface Note {
  readonly title: string;
  readonly text: string;
  /** Its lines are SQL, and stay as they are. */
  readonly isCode?: boolean;
}

export interface DefinitionNotes {
  /** What Spark does with it, such as `2 references, computed 2 times`. */
  readonly counts: string;
  readonly references: number;
  readonly computed: number;
  readonly notes: readonly Note[];
}

export interface StatementData {
  readonly drawing?: Drawing | undefined;
  readonly explain?: string | undefined;
  readonly remarks: readonly StatementRemark[];
  /** One for each definition of the drawing. */
  readonly definitions: readonly DefinitionNotes[];
  /** The changes that make the drawing's fixed plan. */
  readonly fixes: readonly string[];
  /** What is said of caches, and of a MERGE's target. */
  readonly facts: readonly string[];
  readonly assumptions: readonly string[];
  readonly failures: readonly string[];
  /** From `check`: the plan of the golden file, and how the whole file differs. */
  readonly before?: DrawnPlan | undefined;
  /** Given where the golden file holds an adaptive plan, which shows no reuse: the same of today's statement. */
  readonly after?: DrawnPlan | undefined;
  readonly diff?: string | undefined;
}

export interface StatementRow {
  readonly title: string;
  readonly state: string;
  readonly tone: Tone;
  readonly scans?: number | undefined;
  /** What the scans read, if the size of every table is known. */
  readonly bytes?: number | undefined;
  /** Its StatementData, as gzipped JSON in base 64. The page unpacks only the one that it shows. */
  readonly packed?: string | undefined;
}

export interface PageData {
  readonly kind: 'run' | 'check';
  readonly title: string;
  readonly verdict: { readonly text: string; readonly tone: Tone };
  readonly command?: string | undefined;
  readonly remarks: readonly RankedRemark[];
  readonly statements: readonly StatementRow[];
  readonly notes: readonly { readonly title: string; readonly lines: readonly string[] }[];
}
