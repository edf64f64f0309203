import type { Span } from '../support/source.js';
import type { CteOption, Script } from '../syntax/query.js';
import type { Value } from '../types/value.js';
import type { Attribute, Expression, LateralSubquery, NamedExpression, SortOrder } from './expression.js';
import type { BuiltScan, DeleteFromTable, MergeRows, WriteTable } from './iceberg-plan.js';
import type { Table } from './table.js';
import type { PlanTags, Tagged } from './tags.js';

/** Says that an operator is anchor number `site` of the CTE with id `cte`, copied for the reference at `reference`. */
export interface OriginEntry {
  readonly cte: number;
  readonly site: number;
  readonly reference?: Span | undefined;
}
/** One entry for each enclosing CTE, innermost first. */
export type Origin = readonly OriginEntry[];

/** An operator that does work of its own and survives rewrites. Equality, keys and text ignore both fields. */
export interface Anchor {
  readonly origin?: Origin | undefined;
  readonly span?: Span | undefined;
}

interface Unary {
  readonly child: LogicalPlan;
}
interface Leaf extends Anchor {
  readonly output: readonly Attribute[];
}

/** After nested-field pruning, `output` has narrower types than the table. */
export interface Relation extends Leaf, Tagged<PlanTags> {
  readonly kind: 'Relation';
  readonly table: Table;
  /** Present once the table has built its own scan. `output` then has only the columns that are read. */
  readonly scan?: BuiltScan | undefined;
}
export interface LocalRelation extends Leaf {
  readonly kind: 'LocalRelation';
  readonly rows: readonly (readonly Value[])[];
}
export interface OneRowRelation extends Anchor {
  readonly kind: 'OneRowRelation';
}
export interface Range extends Leaf {
  readonly kind: 'Range';
  readonly start: bigint;
  readonly end: bigint;
  readonly step: bigint;
  readonly slices?: number | undefined;
}

/** What CACHE TABLE stored. The planner's implementation also holds the physical plan that fills it. */
export interface CachedData {
  readonly name: string;
  readonly storageLevel: string;
  readonly sizeInBytes: bigint;
}
export interface InMemoryRelation extends Leaf {
  readonly kind: 'InMemoryRelation';
  readonly cached: CachedData;
}

export interface Project extends Unary, Tagged<PlanTags> {
  readonly kind: 'Project';
  readonly projectList: readonly NamedExpression[];
}
export interface Filter extends Unary {
  readonly kind: 'Filter';
  readonly condition: Expression;
}

export type JoinType =
  'Inner' | 'Cross' | 'LeftOuter' | 'RightOuter' | 'FullOuter' | 'LeftSemi' | 'LeftAnti' | 'LeftSingle' | 'Existence';
export type JoinStrategy =
  'broadcast' | 'merge' | 'shuffle_hash' | 'shuffle_replicate_nl' | 'no_broadcast_and_replication';
export interface JoinHint {
  readonly left?: JoinStrategy | undefined;
  readonly right?: JoinStrategy | undefined;
}
export interface Join extends Anchor, Tagged<PlanTags> {
  readonly kind: 'Join';
  readonly left: LogicalPlan;
  readonly right: LogicalPlan;
  readonly joinType: JoinType;
  /** The flag that an Existence join adds to its left side. */
  readonly exists?: Attribute | undefined;
  readonly condition?: Expression | undefined;
  /** Absent when neither side has a hint. */
  readonly hint?: JoinHint | undefined;
}
/** `child` is the left side. */
export interface LateralJoin extends Unary, Anchor {
  readonly kind: 'LateralJoin';
  readonly right: LateralSubquery;
  readonly joinType: JoinType;
  readonly condition?: Expression | undefined;
}
/** During decorrelation, a join with the distinct outer values, which are supplied later. */
export interface DomainJoin extends Unary {
  readonly kind: 'DomainJoin';
  readonly domain: readonly Attribute[];
  readonly joinType: JoinType;
  readonly condition?: Expression | undefined;
}
export interface Aggregate extends Unary, Anchor, Tagged<PlanTags> {
  readonly kind: 'Aggregate';
  readonly grouping: readonly Expression[];
  readonly aggregates: readonly NamedExpression[];
}
export interface Expand extends Unary {
  readonly kind: 'Expand';
  readonly projections: readonly (readonly Expression[])[];
  readonly output: readonly Attribute[];
}
export interface Generate extends Unary, Anchor {
  readonly kind: 'Generate';
  readonly generator: Expression;
  /** Positions in the child's output that are not passed on. */
  readonly unrequired: readonly number[];
  readonly outer: boolean;
  readonly qualifier?: string | undefined;
  readonly generatorOutput: readonly Attribute[];
}
export interface Window extends Unary, Anchor {
  readonly kind: 'Window';
  readonly windowExpressions: readonly NamedExpression[];
  readonly partition: readonly Expression[];
  readonly order: readonly SortOrder[];
}
export interface WindowGroupLimit extends Unary {
  readonly kind: 'WindowGroupLimit';
  readonly partition: readonly Expression[];
  readonly order: readonly SortOrder[];
  readonly rank: Expression;
  readonly limit: number;
}
export interface Sort extends Unary {
  readonly kind: 'Sort';
  readonly order: readonly SortOrder[];
  readonly global: boolean;
}
export interface GlobalLimit extends Unary {
  readonly kind: 'GlobalLimit';
  readonly count: Expression;
}
export interface LocalLimit extends Unary {
  readonly kind: 'LocalLimit';
  readonly count: Expression;
}
export interface Offset extends Unary {
  readonly kind: 'Offset';
  readonly count: Expression;
}
export interface Distinct extends Unary, Anchor {
  readonly kind: 'Distinct';
}
export interface Union {
  readonly kind: 'Union';
  readonly children: readonly LogicalPlan[];
}
interface SetOperation extends Anchor {
  readonly left: LogicalPlan;
  readonly right: LogicalPlan;
  readonly all: boolean;
}
export interface Intersect extends SetOperation {
  readonly kind: 'Intersect';
}
export interface Except extends SetOperation {
  readonly kind: 'Except';
}
export interface ScriptTransformation extends Unary, Anchor {
  readonly kind: 'ScriptTransformation';
  readonly script: Script;
  readonly output: readonly Attribute[];
}
export interface Sample extends Unary {
  readonly kind: 'Sample';
  readonly fraction: number;
  readonly seed: bigint;
}
/** Without `shuffle` it is a coalesce. */
export interface Repartition extends Unary, Anchor {
  readonly kind: 'Repartition';
  readonly partitions: number;
  readonly shuffle: boolean;
}
/** By hash of `keys`, by range if they are sort orders, and round-robin if there are none. */
export interface RepartitionByExpression extends Unary, Anchor {
  readonly kind: 'RepartitionByExpression';
  readonly keys: readonly Expression[];
  readonly partitions?: number | undefined;
}
export interface RebalancePartitions extends Unary, Anchor {
  readonly kind: 'RebalancePartitions';
  /** The bytes that a write wants in each partition. */
  readonly advisorySize?: number | undefined;
  readonly keys: readonly Expression[];
  readonly partitions?: number | undefined;
}
export interface ResolvedHint extends Unary {
  readonly kind: 'ResolvedHint';
  readonly strategy: JoinStrategy;
}
export interface SubqueryAlias extends Unary {
  readonly kind: 'SubqueryAlias';
  /** Given for a subquery in FROM. */
  readonly span?: Span | undefined;
  readonly name: readonly string[];
}
export interface View extends Unary {
  readonly kind: 'View';
  readonly name: readonly string[];
}
/** Wraps a subquery's plan while it is optimized. */
export interface Subquery extends Unary {
  readonly kind: 'Subquery';
  readonly correlated: boolean;
}

/** The children are `definitions`, then `child`. */
export interface WithCTE extends Unary {
  readonly kind: 'WithCTE';
  readonly definitions: readonly CTERelationDef[];
}
export interface CTERelationDef extends Unary {
  readonly kind: 'CTERelationDef';
  readonly id: number;
  readonly name: string;
  readonly span?: Span | undefined;
  readonly option?: CteOption | undefined;
  /** Never inlined, whatever the option or mode. */
  readonly forceSkipInline?: boolean | undefined;
  /** Output positions by which the shared shuffle is hashed, in place of round-robin. */
  readonly partitionBy?: readonly number[] | undefined;
  /** The source of a MERGE, which a query of its own stores. Its references stay, and read the stored rows. */
  readonly stored?: boolean | undefined;
  /** Set by MergeScalarSubqueries. Subquery reuse shares such a definition, so it needs no shuffle. */
  readonly underSubquery?: boolean | undefined;
  /** The body before any filter was pushed in, and the filters pushed so far. Not a child. */
  readonly pushed?: { readonly original: LogicalPlan; readonly predicates: readonly Expression[] } | undefined;
}
export interface CTERelationRef extends Leaf {
  readonly kind: 'CTERelationRef';
  readonly cteId: number;
  readonly maxRows?: bigint | undefined;
  /** The definition's size, once that is known. */
  readonly statistics?: { readonly sizeInBytes: bigint; readonly rowCount?: bigint | undefined } | undefined;
  /** Under LIMIT ALL, which lifts the row limit of a recursive CTE. */
  readonly unlimited?: boolean | undefined;
}
export interface UnionLoop extends Anchor {
  readonly kind: 'UnionLoop';
  readonly id: number;
  readonly anchor: LogicalPlan;
  readonly recursion: LogicalPlan;
  readonly outputIds: readonly number[];
  readonly limit?: number | undefined;
  readonly maxDepth?: number | undefined;
}
export interface UnionLoopRef extends Leaf {
  readonly kind: 'UnionLoopRef';
  readonly loopId: number;
}

export interface BatchEvalPython extends Unary, Anchor {
  readonly kind: 'BatchEvalPython';
  /** The rows go through Arrow, and the operator prints as ArrowEvalPython. */
  readonly arrow?: boolean;
  readonly udfs: readonly Expression[];
  readonly results: readonly Attribute[];
}
export interface BatchEvalPythonUDTF extends Unary, Anchor {
  readonly kind: 'BatchEvalPythonUDTF';
  readonly arrow?: boolean;
  readonly udtf: Expression;
  readonly required: readonly Attribute[];
  readonly results: readonly Attribute[];
}

/** A write to files. It has no output. */
export interface InsertIntoFiles extends Unary {
  readonly kind: 'InsertIntoFiles';
  readonly table: Table;
  readonly overwrite: boolean;
  readonly ifPartitionNotExists: boolean;
  readonly staticPartitions: readonly (readonly [column: string, value: string])[];
  /** The child's attributes for all partition columns, static ones first. */
  readonly partitionColumns: readonly Attribute[];
  readonly columnNames: readonly string[];
}
/** Delta's MERGE, UPDATE or DELETE. It has no output. */
export interface RowCommand {
  readonly kind: 'RowCommand';
  readonly command: 'MergeIntoCommand' | 'UpdateCommand' | 'DeleteCommand';
  readonly table: Table;
  /** The queries that it runs, in order. They share no exchange and no subquery. */
  readonly children: readonly LogicalPlan[];
}
export interface WriteFiles extends Unary {
  readonly kind: 'WriteFiles';
}

export type LogicalPlan =
  | Relation
  | LocalRelation
  | OneRowRelation
  | Range
  | InMemoryRelation
  | Project
  | Filter
  | Join
  | LateralJoin
  | DomainJoin
  | Aggregate
  | Expand
  | Generate
  | Window
  | WindowGroupLimit
  | Sort
  | GlobalLimit
  | LocalLimit
  | Offset
  | Distinct
  | Union
  | Intersect
  | Except
  | Sample
  | ScriptTransformation
  | Repartition
  | RepartitionByExpression
  | RebalancePartitions
  | ResolvedHint
  | SubqueryAlias
  | View
  | Subquery
  | WithCTE
  | CTERelationDef
  | CTERelationRef
  | UnionLoop
  | UnionLoopRef
  | BatchEvalPython
  | BatchEvalPythonUDTF
  | InsertIntoFiles
  | WriteTable
  | DeleteFromTable
  | MergeRows
  | RowCommand
  | WriteFiles;

export function isInnerLike(joinType: JoinType): boolean {
  return joinType === 'Inner' || joinType === 'Cross';
}

/** The join outputs its left side only, perhaps with a flag. */
export function isLeftExistence(joinType: JoinType): boolean {
  return joinType === 'LeftSemi' || joinType === 'LeftAnti' || joinType === 'Existence';
}
