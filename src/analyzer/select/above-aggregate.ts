// HAVING and ORDER BY read both the output of an aggregate and its input, and Spark prefers a different one in each.
import { expressionKey } from '../../ir/canonical.js';
import type { Attribute, Expression } from '../../ir/expression.js';
import { mentionsOf, referencesOfAll } from '../../ir/properties.js';
import { SqlError } from '../../support/errors.js';
import type { Span } from '../../support/source.js';
import type { Column, Expr } from '../../syntax/expression.js';
import { visitExpr } from '../../syntax/walk.js';
import { type Columns, unresolvedColumn } from '../columns.js';
import { type Environment, sameName } from '../environment.js';
import { aggregatesIn } from '../expressions/inspect.js';
import { resolveExpression } from '../expressions/resolve.js';
import type { Scope } from '../expressions/scope.js';

export interface AggregateColumns {
  readonly input: Columns;
  readonly output: Columns;
  /** Over `input`. */
  readonly keys: readonly Expression[];
}

type Find = (column: Column) => Expression | undefined;

/** Finds the input columns that the keys are made of. */
function keyPartFinder({ input, keys }: AggregateColumns): Find {
  const parts = referencesOfAll(keys);
  return (column) => {
    const found = input.findUnique(column);
    return found && mentionsOf([found]).every((attribute) => parts.has(attribute)) ? found : undefined;
  };
}

function hasQuery(e: Expr): boolean {
  let found = false;
  visitExpr(e, {
    query() {
      found = true;
    },
  });
  return found;
}

/** In `SELECT year(d) AS d … HAVING year(d) > 1`, the `d` of a whole key is the input's, and any other the alias. */
function shadowedKeyFinder({ input, output, keys }: AggregateColumns, env: Environment): Scope['intercept'] {
  const computed = keys.filter((key) => key.kind !== 'Attribute');
  const shadows = (part: Attribute): boolean =>
    output.output.some(({ id, name }) => id !== part.id && sameName(name, part.name, env));
  if (!mentionsOf(computed).some(shadows)) return undefined;
  const known = new Set(computed.map(expressionKey));
  return (e) => {
    if (hasQuery(e)) return undefined;
    try {
      const resolved = resolveExpression(e, { env, columns: input });
      return known.has(expressionKey(resolved)) ? resolved : undefined;
    } catch (error) {
      if (error instanceof SqlError) return undefined;
      throw error;
    }
  };
}

export function havingScope(columns: AggregateColumns, env: Environment): Scope {
  const { input, output } = columns;
  const keys = new Set(columns.keys.map(expressionKey));
  const findKeyPart = keyPartFinder(columns);
  const findInAggregate: Find = (column) => input.findUnique(column) ?? output.find(column);
  const find: Find = (column) => {
    const part = findKeyPart(column);
    return part && keys.has(expressionKey(part)) ? part : (output.find(column) ?? part);
  };
  const findForSubquery: Find = (column) => input.findUnique(column) ?? output.findUnique(column);
  return { env, columns: output, find, findInAggregate, findForSubquery, intercept: shadowedKeyFinder(columns, env) };
}

export function orderScope(columns: AggregateColumns, env: Environment): Scope {
  const { input, output } = columns;
  const findKeyPart = keyPartFinder(columns);
  return {
    env,
    columns: output,
    find: (column) => output.findUnique(column) ?? findKeyPart(column),
    findInAggregate: (column) => output.findUnique(column) ?? input.findUnique(column),
  };
}

/** Checks that the aggregates in `e` read the input of the aggregation, and not its results. */
export function checkAggregatedColumns(e: Expression, input: readonly Attribute[], span: Span): void {
  const mentions = mentionsOf(aggregatesIn(e));
  if (mentions.length === 0) return;
  const ids = new Set(input.map(({ id }) => id));
  const result = mentions.find(({ id }) => !ids.has(id));
  if (!result) return;
  const detail = input.some(({ name }) => name === result.name) ? 'APPEAR_IN_OPERATION' : 'MISSING_FROM_INPUT';
  const message = `\`${result.name}\` here is an alias of the select list, which cannot be aggregated again.`;
  throw new SqlError(`MISSING_ATTRIBUTES.RESOLVED_ATTRIBUTE_${detail}`, message, span);
}

/** Checks that `e` reads nothing but `output`. */
export function checkGroupedColumns(e: Expression, output: readonly Attribute[], span: Span): void {
  const ids = new Set(output.map(({ id }) => id));
  const stray = mentionsOf([e]).find(({ id }) => !ids.has(id));
  if (stray) throw unresolvedColumn({ name: [stray.name], span }, output);
}
