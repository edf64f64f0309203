// For each expression of a physical plan that can fail, the conditions that a row has met by the time it is evaluated.
//
// Columns are known by what they are made of, so that those of two copies, or two plans, compare equal. Generated code
// computes a column only where it is first read, so a filter or a broadcast join above a projection guards it too.

import { conjuncts, isNotNull, isTrue } from '../../ir/build.js';
import { expressionKey } from '../../ir/canonical.js';
import { type Attribute, type Expression, isCall, type NamedExpression } from '../../ir/expression.js';
import { nodeCount } from '../../ir/expression-size.js';
import { expressionTree } from '../../ir/expression-tree.js';
import { isInnerLike } from '../../ir/plan.js';
import { conditionFilters } from '../../ir/predicates.js';
import { mentionsOf } from '../../ir/properties.js';
import { toAttribute } from '../../ir/schema.js';
import { replaceAttributes } from '../../ir/substitute.js';
import {
  type AggregatePhase,
  type Exchange,
  isAggregate,
  isExchange,
  isJoin,
  type JoinExec,
  type PhysicalPlan,
  type ProjectExec,
  streamedChild,
  type UnionExec,
} from '../../physical/operator.js';
import { operatorExpressions, operatorTree } from '../../physical/operator-tree.js';
import { operatorOutput } from '../../physical/properties/output.js';
import { subqueryUses } from '../../physical/subquery.js';
import { at, groupBy, zip } from '../../support/collections.js';
import { fingerprint } from '../../tree/fingerprint.js';
import { originOf, scanIn, tableName } from '../executed.js';
import { catchesErrors, type Failure } from './fallible.js';
import {
  adding,
  type Guard,
  type Guards,
  holding,
  joined,
  listOf,
  notFalse,
  notTrue,
  opaque,
  UNGUARDED,
} from './guards.js';

export interface Evaluation {
  readonly expression: Expression;
  readonly failure: Failure;
  readonly guards: Guards;
}

interface Column {
  readonly value: Expression;
  /** What has yet to be evaluated for it, each with the branches of its own expression that lead there. */
  readonly deferred: readonly Evaluation[];
}

type Columns = ReadonlyMap<number, Column>;

interface Stream {
  readonly columns: Columns;
  readonly guards: Guards;
  /** Between the phases of an aggregate, what its functions are. */
  readonly functions?: readonly Column[] | undefined;
}

/** A larger value gets a name, or a chain of projections could double it at every step. */
const LARGEST_VALUE = 200;

const NONE: readonly Evaluation[] = [];
const computed = (value: Expression): Column => ({ value, deferred: NONE });

/** Ids stay well below 2^52, since keys double them. */
const named = (column: Attribute, text: string, parts: readonly Expression[] = []): Attribute => ({
  ...column,
  id: fingerprint(text, parts.map(expressionKey)) % 2 ** 48,
});

const valueIn = (e: Expression, columns: Columns): Expression =>
  replaceAttributes(e, ({ id }) => columns.get(id)?.value);

/** What must hold for the operand at `index` to be evaluated. */
function branchTo(e: Expression, index: number): Guard[] {
  if (index === 0) return [];
  if (e.kind === 'And') return conjuncts(e.left).map(notFalse);
  if (e.kind === 'Or') return [notTrue(e.left)];
  if (e.kind === 'If') return index === 1 ? conjuncts(e.condition).map(holding) : [notTrue(e.condition)];
  if (isCall(e, 'coalesce')) return e.args.slice(0, index).map(isNotNull).map(notTrue);
  if (e.kind !== 'CaseWhen') return [];
  const failed = e.branches.slice(0, index >> 1).map(({ condition }) => notTrue(condition));
  return index % 2 === 0 ? failed : [...failed, ...conjuncts(at(e.branches, index >> 1).condition).map(holding)];
}

function firstLeafOf(operator: PhysicalPlan): PhysicalPlan {
  const [child] = operator.kind === 'ReusedExchangeExec' ? [operator.replaced] : operatorTree.children(operator);
  return child ? firstLeafOf(child) : operator;
}

function pruningGuards(e: Expression): Guard[] {
  if (e.kind !== 'DynamicPruning') return [holding(e)];
  return isTrue(e.child) ? [] : [opaque('dynamic pruning', '', mentionsOf([e]))];
}

export class Evaluations {
  readonly found: Evaluation[] = [];
  private readonly exchanges = new Map<Exchange, { site: number | undefined; exchange: Exchange; stream: Stream }[]>();
  private readonly subqueries = new Set<PhysicalPlan>();

  constructor(
    /** Operators are told apart by their places in this CTE. */
    private readonly cte: number,
    private readonly failureOf: (e: Expression) => Failure | undefined,
  ) {}

  /** Adds what `root` evaluates. A `limit` above stops it early, and so guards all that streams into it. */
  add(root: PhysicalPlan, limit: Guards = UNGUARDED): Stream {
    const stream = this.stream(root, limit);
    const waiting = [...stream.columns].filter(([, { deferred }]) => deferred.length > 0);
    return { ...stream, columns: this.forced(stream.columns, waiting, joined(stream.guards, limit)) };
  }

  private forced(columns: Columns, some: readonly (readonly [number, Column])[], guards: Guards): Columns {
    if (some.length === 0) return columns;
    const after = new Map(columns);
    for (const [id, column] of some) after.set(id, this.record(column, guards));
    return after;
  }

  private record({ value, deferred }: Column, guards: Guards): Column {
    for (const each of deferred) this.found.push({ ...each, guards: joined(each.guards, guards) });
    return computed(value);
  }

  private siteOf(operator: PhysicalPlan): number | undefined {
    return originOf(operator).find(({ cte }) => cte === this.cte)?.site;
  }

  /** What `root` is in terms of tables' columns, and what can fail in it. */
  private read(root: Expression, columns: Columns): Column {
    if (root.kind === 'Attribute') return columns.get(root.id) ?? computed(root);
    if (root.kind === 'Alias') {
      const { value, deferred } = this.read(root.child, columns);
      return { value: nodeCount(value) > LARGEST_VALUE ? named(toAttribute(root), 'large', [value]) : value, deferred };
    }
    const within = (e: Expression, value: Expression): readonly Evaluation[] => {
      if (e.kind === 'Attribute') return columns.get(e.id)?.deferred ?? NONE;
      if (e.kind === 'Literal' || catchesErrors(e)) return NONE;
      const failure = this.failureOf(value);
      const found: Evaluation[] = failure ? [{ expression: value, failure, guards: UNGUARDED }] : [];
      const values = expressionTree.children(value);
      expressionTree.children(e).forEach((operand, index) => {
        const inner = within(operand, at(values, index));
        const branch = inner.length > 0 ? adding(UNGUARDED, branchTo(value, index)) : UNGUARDED;
        for (const each of inner)
          found.push(branch === UNGUARDED ? each : { ...each, guards: joined(each.guards, branch) });
      });
      return found;
    };
    const value = valueIn(root, columns);
    return { value, deferred: within(root, value) };
  }

  private defined(list: readonly NamedExpression[], columns: Columns): [number, Column][] {
    return list.map((column) => [column.id, this.read(column, columns)]);
  }

  private filtered(condition: Expression | undefined, { columns, guards }: Stream, limit: Guards): Stream {
    let passed = guards;
    for (const e of conjuncts(condition)) {
      // A bloom filter lets some of any rows through.
      if (isCall(e, 'might_contain')) continue;
      passed = adding(passed, [holding(this.record(this.read(e, columns), joined(passed, limit)).value)]);
    }
    return { columns, guards: passed };
  }

  private project({ projectList, child }: ProjectExec, limit: Guards): Stream {
    const { columns, guards } = this.stream(child, limit);
    // A column that is read twice is computed first.
    const repeated = [...groupBy(mentionsOf(projectList), ({ id }) => id)].flatMap(([id, mentions]) => {
      const column = mentions.length > 1 ? columns.get(id) : undefined;
      return column?.deferred.length ? [[id, column] as const] : [];
    });
    return {
      columns: new Map(this.defined(projectList, this.forced(columns, repeated, joined(guards, limit)))),
      guards,
    };
  }

  private aggregate({ child, grouping, functions, attributes, results }: AggregatePhase): Stream {
    const input = this.add(child);
    const keys = this.defined(grouping, input.columns).map(
      ([id, key]) => [id, this.record(key, input.guards)] as const,
    );
    const values = functions.map((call, index) => {
      const begun = call.mode === 'Final' || call.mode === 'PartialMerge' ? input.functions?.[index] : undefined;
      return begun ?? this.record(this.read({ ...call, mode: 'Complete' }, input.columns), input.guards);
    });
    const columns = new Map([
      ...keys,
      ...zip(
        attributes.map(({ id }) => id),
        values,
      ),
    ]);
    return { columns: new Map(this.defined(results, columns)), guards: input.guards, functions: values };
  }

  /** An exchange that stands for the same operators of the CTE as an earlier, equal one is not walked again. */
  private exchange(exchange: Exchange, original: Exchange): Stream {
    const site = this.siteOf(firstLeafOf(exchange));
    const walked = this.exchanges.get(original) ?? [];
    let known = walked.find((each) => each.site === site);
    if (!known) {
      known = { site, exchange, stream: this.eager(exchange, exchange.child, UNGUARDED) };
      this.exchanges.set(original, [...walked, known]);
    }
    const { stream } = known;
    const pairs = zip(operatorOutput(exchange), operatorOutput(known.exchange));
    return { ...stream, columns: new Map(pairs.map(([{ id }, column]) => [id, this.read(column, stream.columns)])) };
  }

  private join(join: JoinExec, limit: Guards): Stream {
    const streamed = join.kind.startsWith('Broadcast') && 'buildSide' in join ? streamedChild(join) : undefined;
    const side = (input: PhysicalPlan, keys: readonly Expression[]): Stream & { readonly keys: Guard[] } => {
      const { columns, guards } = input === streamed ? this.stream(input, limit) : this.add(input);
      const values = keys.map((key) => this.record(this.read(key, columns), joined(guards, limit)).value);
      const visible = operatorOutput(input).map((column): [number, Column] => [column.id, this.read(column, columns)]);
      return { columns: new Map(visible), guards, keys: values.map(isNotNull).map(holding) };
    };
    const left = side(join.left, 'leftKeys' in join ? join.leftKeys : []);
    const right = side(join.right, 'rightKeys' in join ? join.rightKeys : []);
    const columns = new Map([...left.columns, ...right.columns]);
    const site = this.siteOf(join);
    const { joinType } = join;
    // No row with a NULL key comes through from a side whose unmatched rows are dropped.
    const keyed = [
      ...(conditionFilters(joinType, 'left') ? left.keys : []),
      ...(conditionFilters(joinType, 'right') ? right.keys : []),
    ];
    const matched = adding(joined(left.guards, right.guards), [opaque('a join', `${site ?? 'outside'}`), ...keyed]);
    const paired = adding(matched, [...left.keys, ...right.keys]);
    const { guards } = this.filtered(join.condition, { columns, guards: paired }, limit);
    if (isInnerLike(joinType) || joinType === 'LeftSemi') return { columns, guards };
    if (site !== undefined || joinType === 'LeftAnti' || joinType === 'FullOuter') return { columns, guards: matched };
    return { columns, guards: joinType === 'RightOuter' ? right.guards : left.guards };
  }

  private union(union: UnionExec, limit: Guards): Stream {
    const branches = union.children.map((child) => {
      const { columns, guards } = this.add(child, limit);
      return { values: operatorOutput(child).map((column) => valueIn(column, columns)), guards: listOf(guards) };
    });
    const output = operatorOutput(union);
    const values = output.map((column, index) =>
      named(
        column,
        'union',
        branches.map((branch) => at(branch.values, index)),
      ),
    );
    // A filter that every branch has is one on the union's own columns.
    const lifted = branches.map((branch) => {
      const positions = new Map(zip(branch.values.map(expressionKey), values));
      const lift = (e: Expression): Expression => (e.kind === 'Literal' ? e : (positions.get(expressionKey(e)) ?? e));
      return branch.guards.map((own) => ({
        own,
        above: own.condition ? holding(expressionTree.transformDown(own.condition, lift)) : own,
      }));
    });
    const keys = lifted.map((guards) => new Set(guards.map(({ above }) => above.key)));
    const guards = lifted.flat().map(({ own, above }) => (keys.every((set) => set.has(above.key)) ? above : own));
    return {
      columns: new Map(zip(output, values).map(([{ id }, value]) => [id, computed(value)])),
      guards: adding(UNGUARDED, guards),
    };
  }

  private leaf(leaf: PhysicalPlan): Stream {
    const scan = scanIn(leaf);
    const place = `${scan ? tableName(scan.table) : leaf.kind} ${this.siteOf(leaf)}`;
    const byName = (column: Attribute): Attribute => named(column, `${place} ${column.name.toLowerCase()}`);
    const filters = (scan?.partitionFilters ?? []).map((e) => replaceAttributes(e, byName));
    return {
      columns: new Map(operatorOutput(leaf).map((column) => [column.id, computed(byName(column))])),
      guards: adding(UNGUARDED, filters.flatMap(pruningGuards)),
    };
  }

  /** An operator that computes all of its input's columns first. */
  private eager(operator: PhysicalPlan, child: PhysicalPlan, limit: Guards): Stream {
    const count = 'limit' in operator ? [opaque('a limit', `${operator.limit}`)] : [];
    const stops = operator.kind.endsWith('LimitExec') && !('rank' in operator);
    const streams = stops || operator.kind === 'GenerateExec' || operator.kind === 'BatchEvalPythonExec';
    const below = streams ? adding(limit, count) : UNGUARDED;
    const input = this.add(child, below);
    const read = (e: Expression): Column => this.record(this.read(e, input.columns), joined(input.guards, below));
    const values = operatorExpressions(operator).map((e) => [e, read(e)] as const);
    const guards = adding(input.guards, operator.kind === 'SampleExec' ? [opaque('a sample', '')] : count);
    if (operatorOutput(operator) === operatorOutput(child)) return { ...input, guards };
    const columns = new Map(input.columns);
    for (const [e, column] of values) if (e.kind === 'Alias') columns.set(e.id, column);
    if ('udfs' in operator)
      for (const [{ id }, udf] of zip(operator.results, operator.udfs))
        columns.set(id, computed(valueIn(udf, columns)));
    for (const column of operatorOutput(operator).filter(({ id }) => !columns.has(id)))
      columns.set(column.id, computed(named(column, `${operator.kind} ${this.siteOf(operator)} ${column.name}`)));
    return { columns, guards };
  }

  private stream(operator: PhysicalPlan, limit: Guards): Stream {
    for (const { root } of subqueryUses(operator).map(({ handle }) => handle)) {
      const original = root.kind === 'ReusedSubqueryExec' ? root.target : root;
      if (!this.subqueries.has(original) && this.subqueries.add(original)) this.add(original);
    }
    if (isJoin(operator)) return this.join(operator, limit);
    if (isAggregate(operator)) return this.aggregate(operator);
    if (operator.kind === 'ReusedExchangeExec') return this.exchange(operator.replaced, operator.target);
    if (isExchange(operator)) return this.exchange(operator, operator);
    if (operator.kind === 'FilterExec')
      return this.filtered(operator.condition, this.stream(operator.child, limit), limit);
    if (operator.kind === 'ProjectExec') return this.project(operator, limit);
    if (operator.kind === 'UnionExec') return this.union(operator, limit);
    if ('child' in operator) return this.eager(operator, operator.child, limit);
    for (const child of operatorTree.children(operator)) this.add(child);
    return this.leaf(operator);
  }
}
