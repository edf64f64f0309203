// Marks that one step leaves on a node for a later one. A copy made by spreading keeps them, and equality, keys and text
// ignore them.
import type { Span } from '../support/source.js';
import type { Expr } from '../syntax/expression.js';
import type { Attribute, Expression } from './expression.js';

/** The body of a SQL function, over columns that stand for its parameters. */
export interface FunctionBody {
  readonly parameters: readonly Attribute[];
  readonly body: Expression;
}

export interface ExpressionTags {
  /** Where the SQL has this literal. A parameter's value, or a folded constant, stands nowhere in the statement. */
  readonly span?: Span;
  /** InferFiltersFromConstraints added this conjunct; the SQL does not have it. */
  readonly inferred?: true;
  /** This constant failed in a branch that may never run. It stays unfolded, even if the branch is lifted out. */
  readonly failsToFold?: true;
  /** The analyzer added this `rpad` to compare a CHAR column, so column names leave it out. */
  readonly charPadding?: true;
  /** This calls a SQL function, whose body the enclosing clause has yet to put in its place. */
  readonly sqlFunction?: FunctionBody;
  /** On a call: its operator may hold this one object several times, so a walk can reuse what it made of it. */
  readonly repeated?: true;
  /** On a test or an OR: its syntax, so that the report can quote it after Spark has moved it. */
  readonly written?: Expr;
}

/** One place where a view or SQL table function is read. */
export interface ViewUse {
  /** The same for all uses of a view, and for all calls of a function that have equal arguments. */
  readonly id: number;
  readonly kind: 'view' | 'function';
  readonly name: string;
  readonly definition: Span;
  readonly reference: Span;
}

export interface PlanTags {
  /** On the projection that ends the body of a view, until InlineCTE has marked the operators below it. */
  readonly view?: ViewUse | undefined;
  /** On a relation: its hidden columns, such as `_metadata`, which join the output only if a clause reads one. */
  readonly metadataColumns?: readonly Attribute[];
  /** On a relation: a copy-on-write command replaces the files that this read of its target covers. */
  readonly rewritten?: true;
  /** On a relation: the size of the files that its filter leaves, which replaces the table's. */
  readonly kept?: { readonly sizeInBytes: bigint; readonly rowCount?: bigint | undefined };
  /** On the projection or aggregate of a SELECT: it had a hint that Spark ignores. */
  readonly ignoredHint?: true;
  /** On a join as it was analyzed: the syntax of its ON. */
  readonly on?: Expr | undefined;
  /** On a join: the condition from which PushExtraPredicateThroughJoin has already derived filters. */
  readonly derivedFrom?: Expression | undefined;
}

export interface Tagged<Tags> {
  readonly tags?: Tags | undefined;
}

/** A copy of `node` with these tags besides its own. */
export function tagged<N extends Tagged<object>>(node: N, tags: NonNullable<N['tags']>): N {
  return { ...node, tags: { ...node.tags, ...tags } };
}
