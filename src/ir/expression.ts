import type { Span } from '../support/source.js';
import type { ArithmeticOperator, ComparisonOperator } from '../syntax/expression.js';
import type { DataType } from '../types/data-type.js';
import type { Value } from '../types/value.js';
import type { AggregateDef, FunctionDef } from './function-def.js';
import type { FunctionName } from './function-names.js';
import type { JoinStrategy, LogicalPlan, Origin } from './plan.js';
import type { ExpressionTags, Tagged } from './tags.js';

type ExpressionNode = Tagged<ExpressionTags>;

export interface Attribute extends ExpressionNode {
  readonly kind: 'Attribute';
  readonly id: number;
  readonly name: string;
  /** Some names contain ids, such as `sum(a#1)`. This is the name without them, for output that must not show ids. */
  readonly nameWithoutIds?: string | undefined;
  readonly type: DataType;
  readonly nullable: boolean;
  readonly qualifier: readonly string[];
}
export interface Alias extends ExpressionNode {
  readonly kind: 'Alias';
  readonly child: Expression;
  readonly id: number;
  readonly name: string;
  readonly nameWithoutIds?: string | undefined;
  readonly qualifier: readonly string[];
  /** The column carries metadata that its child lacks, so the alias is never redundant. */
  readonly hasMetadata?: boolean | undefined;
}
export interface Literal extends ExpressionNode {
  readonly kind: 'Literal';
  readonly value: Value;
  readonly type: DataType;
}
/** A leaf: `attribute` belongs to an enclosing query, and is not among this expression's references. */
export interface OuterReference extends ExpressionNode {
  readonly kind: 'OuterReference';
  readonly attribute: Attribute;
  readonly span?: Span | undefined;
}
export interface BoundReference extends ExpressionNode {
  readonly kind: 'BoundReference';
  readonly ordinal: number;
  readonly type: DataType;
  readonly nullable: boolean;
}

export type EvalMode = 'ansi' | 'legacy' | 'try';

export interface Cast extends ExpressionNode {
  readonly kind: 'Cast';
  readonly child: Expression;
  readonly type: DataType;
  readonly mode: EvalMode;
  /** The time zone that it was resolved in, which in a view is the view's own. */
  readonly zone: string;
  /** Written in the SQL. Only such casts show in generated column names. */
  readonly explicit?: boolean | undefined;
  /** Its operand was a CHAR or VARCHAR column. Spark keeps such a cast to STRING while the operand is a column. */
  readonly ofCharColumn?: boolean | undefined;
}
interface Pair extends ExpressionNode {
  readonly left: Expression;
  readonly right: Expression;
}
export interface And extends Pair {
  readonly kind: 'And';
}
export interface Or extends Pair {
  readonly kind: 'Or';
}
export interface Comparison extends Pair {
  readonly kind: 'Comparison';
  readonly operator: ComparisonOperator;
}
/** Over two numbers or two intervals. Date and timestamp arithmetic are calls. */
export interface Arithmetic extends Pair {
  readonly kind: 'Arithmetic';
  readonly operator: ArithmeticOperator;
  /** The function that it was written as, such as `mod`, where Spark prints that. Comparisons ignore it. */
  readonly spelling?: string | undefined;
  readonly type: DataType;
  readonly mode: EvalMode;
}
export interface Not extends ExpressionNode {
  readonly kind: 'Not';
  readonly child: Expression;
}
export interface IsNull extends ExpressionNode {
  readonly kind: 'IsNull';
  readonly child: Expression;
}
export interface IsNotNull extends ExpressionNode {
  readonly kind: 'IsNotNull';
  readonly child: Expression;
}
export interface In extends ExpressionNode {
  readonly kind: 'In';
  readonly child: Expression;
  readonly list: readonly Expression[];
}
/** `values` have the child's type. */
export interface InSet extends ExpressionNode {
  readonly kind: 'InSet';
  readonly child: Expression;
  readonly values: readonly Value[];
}
export interface If extends ExpressionNode {
  readonly kind: 'If';
  readonly condition: Expression;
  readonly whenTrue: Expression;
  readonly whenFalse: Expression;
}
export interface Branch {
  readonly condition: Expression;
  readonly value: Expression;
}
export interface CaseWhen extends ExpressionNode {
  readonly kind: 'CaseWhen';
  readonly branches: readonly Branch[];
  readonly otherwise?: Expression | undefined;
}
export interface GetStructField extends ExpressionNode {
  readonly kind: 'GetStructField';
  readonly child: Expression;
  readonly ordinal: number;
  /** As the user spelled it, if that is to be printed in place of the field's own name. */
  readonly name?: string | undefined;
}
/** One field of each struct in an array. */
export interface GetArrayStructFields extends ExpressionNode {
  readonly kind: 'GetArrayStructFields';
  readonly child: Expression;
  readonly ordinal: number;
  readonly name?: string | undefined;
}

/** What a call fixes besides its arguments, such as a seed, an escape character or the time zone. */
export type CallOptions = Readonly<Record<string, string | number | bigint | boolean>>;

/** A scalar function, a window-only function such as `rank`, or a generator, whose type is an array of structs. */
export interface Call extends ExpressionNode {
  readonly kind: 'Call';
  readonly fn: FunctionDef;
  readonly args: readonly Expression[];
  readonly type: DataType;
  readonly options?: CallOptions | undefined;
  /**
   * Set only for a non-deterministic or costly function. Copies of one call share it, while two calls in the SQL have
   * different ones.
   */
  readonly span?: Span | undefined;
  /** The name it was called by, where Spark prints that. Comparisons ignore it. */
  readonly spelling?: string | undefined;
}

export type AggregateMode = 'Partial' | 'PartialMerge' | 'Final' | 'Complete';

export interface AggregateCall extends ExpressionNode {
  readonly kind: 'AggregateCall';
  readonly fn: AggregateDef;
  readonly args: readonly Expression[];
  readonly filter?: Expression | undefined;
  readonly type: DataType;
  readonly distinct: boolean;
  readonly mode: AggregateMode;
  readonly resultId: number;
  readonly options?: CallOptions | undefined;
  readonly spelling?: string | undefined;
}
export interface SortOrder extends ExpressionNode {
  readonly kind: 'SortOrder';
  readonly child: Expression;
  readonly ascending: boolean;
  readonly nullsFirst: boolean;
}
/** An offset is negative for PRECEDING. */
export type FrameBound = 'unboundedPreceding' | 'unboundedFollowing' | 'currentRow' | Expression;
export interface WindowFrame {
  readonly unit: 'rows' | 'range';
  readonly lower: FrameBound;
  readonly upper: FrameBound;
}
export interface WindowExpression extends ExpressionNode {
  readonly kind: 'WindowExpression';
  readonly call: Expression;
  readonly partition: readonly Expression[];
  readonly order: readonly SortOrder[];
  readonly frame: WindowFrame;
  readonly span?: Span | undefined;
}

/** The children are `outer`, then `joinCondition`; `plan` is entered only on request. */
interface SubqueryFields extends ExpressionNode {
  readonly plan: LogicalPlan;
  readonly id: number;
  /** What the plan reads of the enclosing query, without the OuterReference wrappers. */
  readonly outer: readonly Expression[];
  /** The correlated predicates, once they are pulled out of the plan. */
  readonly joinCondition: readonly Expression[];
  readonly hint?: JoinStrategy | undefined;
  /** Provenance, which is handed to the join if the subquery becomes one. */
  readonly origin?: Origin | undefined;
  readonly span?: Span | undefined;
}
export interface ScalarSubquery extends SubqueryFields {
  readonly kind: 'ScalarSubquery';
  readonly mayHaveCountBug?: boolean | undefined;
  readonly needSingleJoin?: boolean | undefined;
}
export interface Exists extends SubqueryFields {
  readonly kind: 'Exists';
}
/** The right side of `IN (SELECT …)`; the first `columns` outputs are compared. */
export interface ListQuery extends SubqueryFields {
  readonly kind: 'ListQuery';
  readonly columns: number;
}
export interface LateralSubquery extends SubqueryFields {
  readonly kind: 'LateralSubquery';
}
export interface InSubquery extends ExpressionNode {
  readonly kind: 'InSubquery';
  readonly values: readonly Expression[];
  readonly query: ListQuery;
}
/** Keeps rows whose `pruningKey`, the only child, occurs among the keys that `plan` builds. */
export interface DynamicPruningSubquery extends ExpressionNode {
  readonly kind: 'DynamicPruningSubquery';
  readonly pruningKey: Expression;
  readonly plan: LogicalPlan;
  readonly buildKeys: readonly Expression[];
  readonly keyIndex: number;
  readonly onlyInBroadcast: boolean;
  readonly id: number;
}
/** A planned pruning filter. */
export interface DynamicPruning extends ExpressionNode {
  readonly kind: 'DynamicPruning';
  readonly child: Expression;
}

/** A physical subquery, as far as expressions need to know it. */
export interface SubqueryHandle {
  /** The whole expression's text, given that of its children. */
  text(children: readonly string[], showIds: boolean): string;
  /** Equal for subqueries with the same result. */
  key(): number;
}
/** A subquery after planning: scalar with no `values`, otherwise a membership test. */
export interface PlannedSubquery extends ExpressionNode {
  readonly kind: 'PlannedSubquery';
  readonly values: readonly Expression[];
  readonly handle: SubqueryHandle;
  readonly id: number;
  readonly type: DataType;
}

export interface LambdaVariable extends ExpressionNode {
  readonly kind: 'LambdaVariable';
  readonly id: number;
  readonly name: string;
  readonly type: DataType;
  readonly nullable: boolean;
}
export interface Lambda extends ExpressionNode {
  readonly kind: 'Lambda';
  readonly body: Expression;
  readonly parameters: readonly LambdaVariable[];
  /** The SQL has a plain value in the lambda's place. */
  readonly hidden?: boolean | undefined;
}
/** Names a value that `child` uses more than once, through CommonRefs with the same id. */
export interface With extends ExpressionNode {
  readonly kind: 'With';
  readonly child: Expression;
  readonly id: number;
  readonly definition: Expression;
}
export interface CommonRef extends ExpressionNode {
  readonly kind: 'CommonRef';
  readonly id: number;
  readonly type: DataType;
  readonly nullable: boolean;
}
/** A call to a Python function. As a generator it is a table function, and its type an array of structs. */
export interface PythonUdf extends ExpressionNode {
  readonly kind: 'PythonUdf';
  readonly name: string;
  readonly args: readonly Expression[];
  /** For each argument, its name if it was passed by name. */
  readonly argumentNames?: readonly (string | undefined)[] | undefined;
  readonly type: DataType;
  readonly deterministic: boolean;
  readonly resultId: number;
  /** For a table function, the fields of its table argument that partition it. */
  readonly partitionIndexes?: readonly number[] | undefined;
  readonly span?: Span | undefined;
}

export type SubqueryExpression = ScalarSubquery | Exists | ListQuery | LateralSubquery;
export type NamedExpression = Attribute | Alias;

export type Expression =
  | Attribute
  | Alias
  | Literal
  | OuterReference
  | BoundReference
  | Cast
  | And
  | Or
  | Not
  | Comparison
  | Arithmetic
  | IsNull
  | IsNotNull
  | In
  | InSet
  | If
  | CaseWhen
  | GetStructField
  | GetArrayStructFields
  | Call
  | AggregateCall
  | SortOrder
  | WindowExpression
  | SubqueryExpression
  | InSubquery
  | DynamicPruningSubquery
  | DynamicPruning
  | PlannedSubquery
  | LambdaVariable
  | Lambda
  | With
  | CommonRef
  | PythonUdf;

export function isSubquery(e: Expression): e is SubqueryExpression {
  return e.kind === 'ScalarSubquery' || e.kind === 'Exists' || e.kind === 'ListQuery' || e.kind === 'LateralSubquery';
}

/** Any expression that holds a logical plan. */
export function holdsPlan(e: Expression): e is SubqueryExpression | DynamicPruningSubquery {
  return isSubquery(e) || e.kind === 'DynamicPruningSubquery';
}

export function isNamed(e: Expression): e is NamedExpression {
  return e.kind === 'Attribute' || e.kind === 'Alias';
}

/** Whether `e` calls the function whose `FunctionDef.name` is `name`. */
export function isCall<N extends FunctionName>(
  e: Expression,
  name: N,
): e is Call & { readonly fn: { readonly name: N } } {
  return e.kind === 'Call' && e.fn.name === name;
}
