// The source of a MERGE is read twice, and both reads must see the same rows. It therefore becomes a CTE that is never
// inlined, shuffled once by the join keys.
import { newAlias, project } from '../../ir/build.js';
import { expressionKey } from '../../ir/canonical.js';
import { equiJoinKeys } from '../../ir/equi-join.js';
import type { Expression } from '../../ir/expression.js';
import { expressionTree } from '../../ir/expression-tree.js';
import type { CTERelationDef, LogicalPlan } from '../../ir/plan.js';
import { outputOf } from '../../ir/schema.js';
import { byPosition, substitute } from '../../ir/substitute.js';
import { at, distinctBy } from '../../support/collections.js';
import type { Merge, Query } from '../../syntax/query.js';
import { Columns } from '../columns.js';
import { readerOf } from '../ctes/with.js';
import type { Environment } from '../environment.js';

/** One read of the source. */
export interface SourceRead {
  readonly plan: LogicalPlan;
  /** Without the keys that were added to it. */
  readonly columns: Columns;
  /** Makes a join condition read the added keys, by which the rows are already partitioned. */
  useKeys(condition: Expression): Expression;
}

function sourceName(source: Query): string {
  return source.kind === 'AliasedQuery' && !source.name.startsWith('__auto_generated') ? source.name : 'source';
}

/** Defines the CTE, given a join of the target with `body`, and returns a way to read it. */
export function defineSource(
  { source, span }: Merge,
  target: LogicalPlan,
  body: LogicalPlan,
  condition: Expression,
  env: Environment,
): () => SourceRead {
  const { pairs } = equiJoinKeys({ kind: 'Join', left: target, right: body, joinType: 'Inner', condition });
  const sourceKeys = pairs.some(({ nullSafe }) => nullSafe) ? [] : pairs.map(({ right }) => right);
  const keys = distinctBy(sourceKeys, expressionKey);
  const output = outputOf(body);
  const computed = keys.filter((key) => key.kind !== 'Attribute');
  const aliases = computed.map((key, index) => newAlias(key, `_merge_key_${index}`, env.context));
  const child = aliases.length > 0 ? project([...output, ...aliases], body) : body;
  const positions = keys.map((key) =>
    key.kind === 'Attribute' ? output.findIndex(({ id }) => id === key.id) : output.length + computed.indexOf(key),
  );
  const named = { id: env.context.nextId(), name: sourceName(source), span: source.span };
  const partitionBy = positions.length > 0 ? positions : undefined;
  const definition: CTERelationDef = { kind: 'CTERelationDef', ...named, forceSkipInline: true, partitionBy, child };
  env.state.declarations.set(named.id, { ...named, recursive: false, bodies: [child] });
  env.root?.definitions.push(definition);
  return () => {
    const plan = readerOf(definition)(span, env);
    const read = outputOf(plan);
    const moved = byPosition(output, read);
    const added = new Map(
      computed.map((key, index) => [expressionKey(substitute(key, moved)), at(read, output.length + index)]),
    );
    return {
      plan,
      columns: new Columns(read.slice(0, output.length), env),
      useKeys: (e) => expressionTree.transformDown(e, (node) => added.get(expressionKey(node)) ?? node),
    };
  };
}
