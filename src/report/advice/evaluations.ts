// For each expression of a physical plan that can fail, the conditions that a row has met by the time it is evaluated.
//
// Columns are known by what they are made of, so that those of two copies, or two plans, compare equal. Generated code
// computes a column only where it is first read, so a filter or a broadcast join above a projection guards it too.

import { conjuncts, isNotNull, isTrue } from '../../ir/build.js';
import { expressionKey } from '../../ir/canonical.js';
import { type Attribute, type Expression, isCall, type NamedExpression } from '../../ir/expression.js';
import { expressionTree } from '../../ir/expression-tree.js';
import { isInnerLike } from '../../ir/plan.js';
import { mentionsOf } from '../../ir/properties.js';
import { toAttribute } from '../../ir/schema.js';
import { replaceAttributes } from '../../ir/substitute.js';
import {
  type AggregatePhase,
  isAggregate,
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
import { memoize } from '../../tree/memo.js';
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
}

/** A larger value gets a name, or a chain of projections could double it at every step. */
const LARGEST_VALUE = 200;

const sizeOf: (e: Expression) => number = memoize((e: Expression): number =>
  expressionTree.children(e).reduce((size, child) => size + sizeOf(child), 1),
);

const computed = (value: Expression): Column => ({ value, deferred: [] });

/** Ids stay well below 2^52, since keys double them. */
const named = (column: Attribute, text: string, parts: readonly Expression[] = []): Attribute => ({
  ...column,
  id: fingerprint(text, parts.map(expressionKey)) % 2 ** 48,
});

const valueIn = (e: Expression, columns: Columns): Expression =>
  replaceAttributes(e, ({ id }) => columns.get(id)?.value);

/** For each operand, what must hold for it to be evaluated. */
function branchesOf(e: Expression): Guard[][] {
  if (e.kind === 'And') return [[], conjuncts(e.left).map(notFalse)];
  if (e.kind === 'Or') return [[], [notTrue(e.left)]];
  if (e.kind === 'If') return [[], conjuncts(e.condition).map(holding), [notTrue(e.condition)]];
  if (isCall(e, 'coalesce')) return e.args.map((_, index) => e.args.slice(0, index).map(isNotNull).map(notTrue));
  if (e.kind !== 'CaseWhen') return [];
  const failed = e.branches.map(({ condition }) => notTrue(condition));
  const tried = e.branches.flatMap(({ condition }, index) => {
    const earlier = failed.slice(0, index);
    return [earlier, [...earlier, ...conjuncts(condition).map(holding)]];
  });
  return [...tried, failed];
}

function pruningGuards(e: Expression): Guard[] {
  if (e.kind !== 'DynamicPruning') return [holding(e)];
  return isTrue(e.child) ? [] : [opaque('dynamic pruning', '', mentionsOf([e]))];
}

export class Evaluations {
  readonly found: Evaluation[] = [];
  private readonly subqueries = new Set<PhysicalPlan>();

  constructor(
    /** Operators are told apart by their places in this CTE. */
    private readonly cte: number,
    private readonly failureOf: (e: Expression) => Failure | undefined,
  ) {}

  /** Adds what `root` evaluates. A `limit` above stops it early, and so guards all that streams into it. */
  add(root: PhysicalPlan, limit: Guards = UNGUARDED): Stream {
    const { columns, guards } = this.stream(root, limit);
    const waiting = [...columns].filter(([, { deferred }]) => deferred.length > 0);
    if (waiting.length === 0) return { columns, guards };
    return { columns: this.forced(columns, waiting, joined(guards, limit)), guards };
  }

  private forced(columns: Columns, some: readonly (readonly [number, Column])[], guards: Guards): Columns {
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
      return { value: sizeOf(value) > LARGEST_VALUE ? named(toAttribute(root), 'large', [value]) : value, deferred };
    }
    const deferred: Evaluation[] = [];
    const visit = (e: Expression, value: Expression, guards: Guards): void => {
      if (e.kind === 'Attribute') {
        for (const each of columns.get(e.id)?.deferred ?? [])
          deferred.push({ ...each, guards: joined(each.guards, guards) });
        return;
      }
      if (e.kind === 'Literal' || catchesErrors(e)) return;
      const failure = this.failureOf(e);
      if (failure) deferred.push({ expression: value, failure, guards });
      const [values, branches] = [expressionTree.children(value), branchesOf(value)];
      for (const [index, operand] of expressionTree.children(e).entries())
        visit(operand, at(values, index), adding(guards, branches[index] ?? []));
    };
    const value = valueIn(root, columns);
    visit(root, value, UNGUARDED);
    return { value, deferred };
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
    const columns = new Map(input.columns);
    for (const [id, key] of this.defined(grouping, columns)) columns.set(id, this.record(key, input.guards));
    for (const [call, { id }] of zip(functions, attributes)) {
      const column = this.read({ ...call, mode: 'Complete' }, input.columns);
      const readsRows = call.mode === 'Partial' || call.mode === 'Complete';
      columns.set(id, readsRows ? this.record(column, input.guards) : computed(column.value));
    }
    // The next phase's functions still name the first one's input.
    return { columns: new Map([...columns, ...this.defined(results, columns)]), guards: input.guards };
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
    const matched = adding(joined(left.guards, right.guards), [opaque('a join', `${site ?? 'outside'}`)]);
    const paired = adding(matched, [...left.keys, ...right.keys]);
    const { guards } = this.filtered(join.condition, { columns, guards: paired }, limit);
    const { joinType } = join;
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
    if (operatorOutput(operator) === operatorOutput(child)) return { columns: input.columns, guards };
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
    if (operator.kind === 'ReusedExchangeExec') return this.add(operator.replaced);
    if (operator.kind === 'FilterExec')
      return this.filtered(operator.condition, this.stream(operator.child, limit), limit);
    if (operator.kind === 'ProjectExec') return this.project(operator, limit);
    if (operator.kind === 'UnionExec') return this.union(operator, limit);
    if ('child' in operator) return this.eager(operator, operator.child, limit);
    for (const child of operatorTree.children(operator)) this.add(child);
    return this.leaf(operator);
  }
}
