// What users and their scripts see of one statement. docs/result.schema.json describes the same.
import type { CteReason } from '../cte/decision.js';
import type { CteOption } from '../syntax/query.js';
import type { Drawing } from './drawing/drawing.js';

export type CauseKind =
  | 'different-columns'
  | 'different-filters'
  | 'inferred-not-null'
  | 'dynamic-pruning'
  | 'copy-on-write'
  | 'separate-queries'
  | 'different-partitioning'
  | 'no-exchange'
  | 'reuse-disabled'
  | 'subquery-in-keys'
  | 'different-seeds'
  | 'other';

/** A line of the SQL, without its indentation, and cut if it is long. */
export interface Excerpt extends Pick<CteResult, 'line' | 'file' | 'cell'> {
  readonly text: string;
}

export interface Cause {
  readonly kind: CauseKind;
  readonly message: string;
  /** Of the references whose copies were compared. */
  readonly lines: readonly number[];
  /** Up to three lines that show it. */
  readonly excerpts: readonly Excerpt[];
}

/** A count in the plan as it is, and in the plan with the other option. */
export interface CountChange {
  readonly before: number;
  readonly after: number;
}

export interface WhatIf {
  /** `none` stands for removing MATERIALIZED. */
  readonly option: 'MATERIALIZED' | 'none';
  /** Absent when the statement cannot be planned with that option. */
  readonly computed?: number;
  readonly reads?: number;
  /** Of the whole statement. */
  readonly scans?: CountChange;
  readonly shuffles?: CountChange;
  /** What the other option gains or loses besides. */
  readonly gains: readonly string[];
  readonly costs: readonly string[];
  readonly recommended: boolean;
  readonly message: string;
  /** One sentence: whether to make the change, and if not, why. */
  readonly verdict: string;
  /** The CTEs and views whose sharing was recommended first. The figures are on top of that. */
  readonly given?: readonly string[];
  /** The share of the statement's estimated work that the change saves, at the least. Negative if it adds work. */
  readonly saves?: number;
  /** What every reader's filter implies, as SQL over the CTE's columns. The figures assume it in the shared body. */
  readonly filter?: string;
  /** The ways in which the change could alter the result, or make the statement fail. */
  readonly unsafe?: readonly string[];
  /** Why this Spark cannot share the CTE by `WHERE true OR rand(0) < 0`, or by the keyword if it has that. */
  readonly obstacle?: string;
  /** How to share it on a Spark that lacks the keyword, or in spite of the obstacle. */
  readonly workaround?: string;
  /** Given where there is an obstacle, and a cache is safe and pays. */
  readonly script?: CacheScript;
}

/** Statements to run before and after the statement, and the query that the CTE has meanwhile. */
export interface CacheScript {
  readonly before: string;
  readonly body: string;
  readonly after: string;
}

export interface OperatorRuns {
  readonly operator: string;
  readonly runs: number;
}

export interface CteResult {
  readonly name: string;
  readonly line: number;
  /** Given when the CTE stands in another file, as in a view of the schema. */
  readonly file?: string;
  /** Given when it stands in another cell of a notebook. */
  readonly cell?: number;
  readonly option?: CteOption;
  readonly decision: 'inlined' | 'materialized' | 'unused';
  readonly reason:
    | CteReason
    | 'on-purpose'
    | 'multi-insert'
    | 'command'
    | 'row-level-write'
    | 'legacy-command'
    | 'legacy-precedence';
  readonly references: number;
  /** A string above 2^53. */
  readonly copies: number | string;
  /** This and what follows are absent when there is no plan to measure. */
  readonly computed?: number;
  readonly reads?: number;
  /** Scans of each table that run on this CTE's behalf. */
  readonly tables?: Readonly<Record<string, number>>;
  /** The operators that run more than once, when others run less often. */
  readonly repeated?: readonly OperatorRuns[];
  /** It is read in the step of a recursive CTE, and so runs again at every level. */
  readonly perStep?: boolean;
  /** For a CTE with one reference that is computed again, the CTE around it whose readers bring that about. */
  readonly repeatedBy?: { readonly name: string; readonly line: number };
  readonly causes?: readonly Cause[];
  /** For one that is computed once: how adaptive execution may have it computed again. */
  readonly caveat?: string;
  readonly whatIf?: WhatIf;
  /** The counts rest on a guessed schema, and could differ with the real one. */
  readonly uncertain?: boolean;
}

/** A view, or the calls of a SQL table function that have equal arguments. Spark always inlines both. */
export interface ViewResult extends CteResult {
  readonly kind: 'view' | 'function';
}

export const FINDING_RULES = [
  'recomputed',
  'materialized-not-shared',
  'inconsistent-rows',
  'filter-applied-twice',
  'option-ignored',
  'unused',
  'spark-fails',
  'uncovered-reader',
  'repeated-work',
  'needs-newer-spark',
  'repeated-call',
  'nested-loop-join',
  'large-broadcast',
  'single-partition',
] as const;
export type FindingRule = (typeof FINDING_RULES)[number];

/** How much work a finding is about. One that wastes nothing has none of these. */
export interface FindingSize {
  /** The avoidable work, as the bytes of the tables that it is done on. Absent when a size is unknown. */
  readonly bytes?: number;
  /** Where only some sizes are known, what those come to. */
  readonly leastBytes?: number;
  /** The scans that repeat another. */
  readonly extraScans?: number;
  /** The runs of operators that are repeated or slow. Findings of unknown size rank by this. */
  readonly operators?: number;
}

/** It is about a CTE, a view, or with neither, the place in the SQL alone. */
export interface Finding extends FindingSize {
  readonly rule: FindingRule;
  readonly cte?: string;
  readonly view?: string;
  readonly line: number;
  readonly file?: string;
  /** Given when it stands in another cell of a notebook. */
  readonly cell?: number;
  readonly message: string;
  /** What to write instead. */
  readonly remedy?: string;
  /** For `repeated-work`: each place where the work is written, the finding's own first. */
  readonly places?: readonly Pick<CteResult, 'line' | 'file' | 'cell'>[];
}

export interface TableResult {
  readonly name: string;
  readonly scans: number;
  /** Further scans inside a recursive CTE, of which those in its step repeat at every level. */
  readonly inRecursion?: number;
  /** The table's size; a string above 2^53, and absent when unknown. */
  readonly bytes?: number | string;
}

export interface CacheResult {
  readonly name: string;
  readonly reads: number;
}

export interface MergeTarget {
  readonly table: string;
  /** The search for matching rows skips partitions. */
  readonly pruned: boolean;
  readonly message: string;
}

export interface PlanNode {
  readonly id: number;
  readonly operator: string;
  readonly arguments: string;
  readonly output: readonly { readonly name: string; readonly type: string; readonly nullable: boolean }[];
  readonly codegenStage?: number;
  /** The table that a scan reads. */
  readonly table?: string;
  /** The CTEs that the operator comes from, innermost first. */
  readonly ctes: readonly { readonly name: string; readonly line: number }[];
  /** The same for views and SQL table functions. */
  readonly views?: readonly string[];
  /** The id of the exchange or subquery whose result this one reuses. */
  readonly reuses?: number;
  readonly children: readonly PlanNode[];
  readonly subqueries: readonly PlanNode[];
}

export interface ErrorResult {
  readonly condition: string;
  readonly message: string;
  /** Given when the fault lies in another file, as in a view of the schema. */
  readonly file?: string;
  /** Given when it stands in another cell of a notebook. */
  readonly cell?: number;
  readonly line?: number;
  readonly column?: number;
  /** The text of that line, and how many of its characters are at fault. */
  readonly sourceLine?: string;
  readonly length?: number;
  /** The option with which the statement plans, such as `--conf spark.sql.ansi.enabled=false`. */
  readonly cure?: string;
}

export interface TraceStep {
  readonly rule: string;
  readonly plan: string;
}

/** The estimated work of a dbt model's statement. Each list of efforts has one for each selectivity that is tried. */
export interface Workload {
  readonly efforts: readonly number[];
  readonly scans: readonly { readonly table: string; readonly bytes?: number }[];
  /** The views and ephemeral models that it computes, by their source files. */
  readonly parts: readonly { readonly file: string; readonly computed: number; readonly efforts: readonly number[] }[];
}

export interface Report {
  readonly plan?: PlanNode;
  /** For each line of a simple-mode `explain`, the innermost CTE that it belongs to, or null. */
  readonly margin?: readonly (string | null)[];
  /** For each line, the innermost view that it belongs to, unless a CTE of that view is nearer. */
  readonly viewMargin?: readonly (string | null)[];
  readonly ctes?: readonly CteResult[];
  /** Absent when the statement reads none. */
  readonly views?: readonly ViewResult[];
  readonly scans?: Readonly<Record<string, number>>;
  readonly tables?: readonly TableResult[];
  /** The cached tables and views that serve the statement. The assumptions name any that it misses. */
  readonly caches?: readonly CacheResult[];
  readonly mergeTarget?: MergeTarget;
  /** Worst first. */
  readonly findings?: readonly Finding[];
  /** Only on request, and never in JSON. */
  readonly drawing?: Drawing;
  /** Likewise. */
  readonly workload?: Workload;
}

export interface Result extends Report {
  readonly version: 1;
  readonly file: string;
  /** In an `.ipynb`, the number of the cell, from 1. Lines count within it. */
  readonly cell?: number;
  readonly line?: number;
  /** dbt's unique id, as in `model.shop.orders`. `file` is then the model's source. */
  readonly model?: string;
  /** The plan is that of a view's query, which the statement does not run. */
  readonly definesView?: boolean;
  readonly explain?: string;
  readonly trace?: readonly TraceStep[];
  readonly assumptions?: readonly { readonly message: string }[];
  readonly error?: ErrorResult;
}
