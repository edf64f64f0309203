// What a picture of a statement needs: its text, its plan, and which part of the one is which part of the other.
// Lists are flat and refer to each other by index, so that a plan of any depth can be written as JSON.

/** Whole lines of a file or notebook cell. */
export interface Excerpt {
  readonly firstLine: number;
  readonly lines: readonly string[];
}

export interface DrawnSource {
  readonly file: string;
  readonly cell?: number | undefined;
  readonly excerpts: readonly Excerpt[];
}

/** Lines and columns count from 1, and `endColumn` is exclusive. */
export interface Stretch {
  readonly source: number;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

/** A CTE, view or SQL table function. One that is declared at each use of a view comes once. */
export interface DrawnDefinition {
  readonly name: string;
  readonly kind: 'CTE' | 'view' | 'function';
  /** The line that results give for it. */
  readonly line: number;
  readonly extent: Stretch;
}

/** What stands in the plan for one reference to a definition. */
export interface DrawnCopy {
  readonly definition: number;
  /** The copy that holds the reference. */
  readonly parent?: number | undefined;
  readonly reference?: Stretch | undefined;
}

export interface DrawnOperator {
  /** Its line of the plan. */
  readonly text: string;
  /** Each is `name: type`. Absent where they are those of its first input. */
  readonly columns?: readonly string[] | undefined;
  readonly table?: string | undefined;
  readonly bytes?: number | undefined;
  readonly stage?: number | undefined;
  /** It only builds a runtime bloom filter. */
  readonly forBloomFilter?: true | undefined;
  readonly inputs: readonly number[];
  readonly subqueries: readonly number[];
  readonly reuses?: number | undefined;
  /** The innermost copy that it is part of. */
  readonly copy?: number | undefined;
  readonly written?: Stretch | undefined;
}

export interface DrawnPlan {
  /** Inputs come before their readers, so the last gives the result. */
  readonly operators: readonly DrawnOperator[];
  readonly copies: readonly DrawnCopy[];
  /** Each is the operators that do one piece of a definition's work, where that is done more than once. */
  readonly repeats: readonly (readonly number[])[];
}

export interface DrawnFinding {
  readonly rule: string;
  /** The line that results give for it. The first of `places` says in which file. */
  readonly line: number;
  readonly definition?: number | undefined;
  readonly places: readonly Stretch[];
  readonly operators: readonly number[];
}

export interface Drawing {
  /** The statement's own comes first. */
  readonly sources: readonly DrawnSource[];
  readonly statement: Stretch;
  readonly definitions: readonly DrawnDefinition[];
  readonly findings: readonly DrawnFinding[];
  readonly plan: DrawnPlan;
  /** The plan with every recommended change made. */
  readonly fixed?: DrawnPlan | undefined;
}
