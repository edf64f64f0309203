import type { CteDeclaration, Substitution } from '../../cte/decision.js';
import { stampOrigins } from '../../cte/origin.js';
import { escapingReference } from '../../cte/outer-reference.js';
import type { CTERelationDef, LogicalPlan } from '../../ir/plan.js';
import { renewColumns } from '../../ir/renew.js';
import { outputOf } from '../../ir/schema.js';
import { at, groupBy, zip } from '../../support/collections.js';
import { SqlError, unsupported } from '../../support/errors.js';
import { CTE_PRECEDENCE } from '../../support/settings/analysis.js';
import type { CteClause, Query, WithQuery } from '../../syntax/query.js';
import {
  type CteReader,
  type CteScope,
  countExpansion,
  type Environment,
  foldName,
  type Resolved,
} from '../environment.js';
import { inheritCharType } from '../expressions/char-padding.js';
import { renameColumns, subqueryAlias } from '../relations/aliases.js';
import { maxRowsBeforeHintsGo } from '../relations/hints.js';
import { isDeterministicWithCtes } from './determinism.js';
import { inputsOf } from './placement.js';
import { resolveRecursiveBody } from './recursion.js';

/** Makes the references to a CTE. The first one outputs the body's own ids, and each later one gets fresh ids. */
export function readerOf({ id, child }: CTERelationDef): CteReader {
  const maxRows = maxRowsBeforeHintsGo(child);
  return (span, env) => {
    const { referencedIds, referencedLists, staleIds } = env.state;
    const columns = outputOf(child).map((column) => ({ ...column, id: staleIds.get(column.id) ?? column.id }));
    const list = columns.map((column) => column.id).join();
    const isTaken = env.context.spark.has('renewsOnlyEqualReferences')
      ? referencedLists.has(list)
      : columns.some((column) => referencedIds.has(column.id));
    const output = isTaken ? renewColumns(columns, env.context) : columns;
    referencedLists.add(list).add(output.map((column) => column.id).join());
    for (const [source, column] of zip(outputOf(child), output)) {
      referencedIds.add(column.id);
      inheritCharType(source, column, env);
      if (env.state.repeatedIds.has(source.id)) env.state.repeatedIds.add(column.id);
    }
    return {
      kind: 'CTERelationRef',
      cteId: id,
      output,
      maxRows,
      unlimited: env.unlimited || undefined,
      span,
    };
  };
}

function checkUncorrelated(cte: CteClause, body: LogicalPlan, env: Environment): void {
  const reference = escapingReference(body, (id) => env.state.correlatedBodies.get(id));
  if (!reference) return;
  throw new SqlError(
    'UNSUPPORTED_FEATURE.MATERIALIZED_CTE_WITH_OUTER_REFERENCE',
    `\`${cte.name}\` is MATERIALIZED, so it is computed once and cannot read \`${reference.attribute.name}\` of the outer query.`,
    reference.span ?? cte.span,
  );
}

function declare(cte: CteClause, env: Environment): CteDeclaration {
  const declaration = {
    id: env.context.nextId(),
    name: cte.name,
    span: cte.span,
    clause: cte,
    option: cte.option,
    recursive: false,
    bodies: [],
  };
  env.state.declarations.set(declaration.id, declaration);
  return declaration;
}

/** Resolves the body once, and adds its definition to the enclosing root. */
function define(cte: CteClause, mayRecurse: boolean, env: Environment): CteReader {
  const { name, span, option } = cte;
  const declaration = declare(cte, env);
  const { id } = declaration;
  const inner = { ...env, unlimited: false };
  const { plan, recursive } = mayRecurse
    ? resolveRecursiveBody(cte, id, inner)
    : { plan: env.resolveQuery(cte.query, inner).plan, recursive: false };
  const child = subqueryAlias([name], renameColumns(plan, cte.columns, span, env));
  env.state.declarations.set(id, { ...declaration, recursive, bodies: [child] });
  if (!isDeterministicWithCtes(child, env)) env.state.randomCtes.add(id);
  if (env.outer) env.state.correlatedBodies.set(id, child);
  if (option === 'MATERIALIZED' && env.state.correlatedBodies.size > 0) checkUncorrelated(cte, child, env);
  const definition: CTERelationDef = { kind: 'CTERelationDef', id, name, span, option, child };
  env.root?.definitions.push(definition);
  return readerOf(definition);
}

/** Resolves the body anew at each reference, in that reference's place. */
function substitute(cte: CteClause, why: Substitution, env: Environment): CteReader {
  const declaration = declare(cte, env);
  const bodies: LogicalPlan[] = [];
  const record = (): void => {
    const substituted = { why, references: bodies.length };
    env.state.declarations.set(declaration.id, { ...declaration, bodies, substituted });
  };
  record();
  return (span, user) => {
    countExpansion(span, user);
    const { plan } = env.resolveQuery(cte.query, { ...env, outer: user.outer });
    const body = stampOrigins(renameColumns(plan, cte.columns, cte.span, env), declaration.id, span);
    bodies.push(body);
    record();
    return body;
  };
}

const RECURSION_CONDITIONS: Readonly<Record<Exclude<Substitution, 'row-level-write'>, string>> = {
  'legacy-precedence': 'RECURSIVE_CTE_IN_LEGACY_MODE',
  command: 'RECURSIVE_CTE_WITH_LEGACY_INLINE_FLAG',
  'legacy-command': 'RECURSIVE_CTE_WITH_LEGACY_INLINE_FLAG',
  'multi-insert': 'RECURSIVE_CTE_WITH_LEGACY_INLINE_FLAG',
};

function checkShadowing({ ctes }: WithQuery, env: Environment): void {
  const shadowing = ctes.find(({ name }) => env.ctes?.defines(foldName(name, env)));
  if (!shadowing) return;
  const message = `\`${shadowing.name}\` is also the name of an outer CTE. Set ${CTE_PRECEDENCE.key} to say which wins.`;
  throw new SqlError('AMBIGUOUS_ALIAS_IN_NESTED_CTE', message, shadowing.span);
}

/** Defines the CTEs of one WITH, and gives the scope of its main query. */
function defineAll(query: WithQuery, env: Environment): CteScope {
  const { ctes, recursive, span } = query;
  const precedence = env.context.settings.get(CTE_PRECEDENCE);
  const why = precedence === 'LEGACY' ? 'legacy-precedence' : env.substitution;
  if (why && recursive) {
    if (why === 'row-level-write') throw unsupported('WITH RECURSIVE in a MERGE, UPDATE or DELETE on Iceberg', span);
    throw new SqlError(
      RECURSION_CONDITIONS[why],
      'WITH RECURSIVE cannot be used where CTEs are substituted in analysis.',
      span,
    );
  }
  // A WITH inside FROM means the same under both other policies.
  if (precedence === 'EXCEPTION' && query === env.outermost) checkShadowing(query, env);
  const positions = groupBy(ctes.keys(), (index) => foldName(at(ctes, index).name, env));
  // Under the legacy policy, a WITH inside a definition or subquery is resolved after the outer CTEs are substituted.
  // So those win in its main query, and its definitions do not see them at all.
  const outerWins = precedence === 'LEGACY' && env.ctes?.mainOf !== env.root;
  const readers: CteReader[] = [];
  const scopeOfFirst = (count: number, outer: CteScope | undefined): CteScope => {
    const own = (name: string): CteReader | undefined =>
      readers[positions.get(name)?.findLast((index) => index < count) ?? -1];
    return {
      find: (name) => (outerWins ? (outer?.find(name) ?? own(name)) : (own(name) ?? outer?.find(name))),
      defines: (name) => own(name) !== undefined || (outer?.defines(name) ?? false),
      names: () => [...ctes.slice(0, count).map(({ name }) => name), ...(outer?.names() ?? [])],
    };
  };
  ctes.forEach((cte, index) => {
    const inner = { ...env, outermost: cte.query, ctes: scopeOfFirst(index, outerWins ? undefined : env.ctes) };
    if (!why && !recursive) hoist(cte.query, inner);
    readers.push(why ? substitute(cte, why, inner) : define(cte, recursive, inner));
  });
  const scope = { ...scopeOfFirst(ctes.length, env.ctes), mainOf: env.root };
  if (!why) hoist(query.child, { ...env, ctes: scope });
  return scope;
}

/**
 * A WITH inside FROM ends up among the definitions of the root, ahead of the query around it. It is resolved in that
 * order too, which decides which reference to a CTE is the first.
 */
function hoist(query: Query, env: Environment): void {
  const hoisted = env.root?.hoisted;
  if (!hoisted) return;
  if (query.kind === 'WithQuery') hoisted.set(query, defineAll(query, env));
  else if (query.kind !== 'Insert') for (const input of inputsOf(query)) hoist(input, env);
}

export function resolveWith(query: WithQuery, env: Environment): Resolved {
  return env.resolveQuery(query.child, { ...env, ctes: env.root?.hoisted?.get(query) ?? defineAll(query, env) });
}
