import { namedStruct } from '../../functions/known.js';
import type { Expression } from '../../ir/expression.js';
import { isNamed, type NamedExpression } from '../../ir/expression.js';
import { toAttribute, typeOf } from '../../ir/schema.js';
import { at, groupBy } from '../../support/collections.js';
import { SqlError } from '../../support/errors.js';
import { mentioned, qualifiedName } from '../../support/names.js';
import { didYouMean } from '../../support/suggest.js';
import type { Column, Expr, Star } from '../../syntax/expression.js';
import { typeSql } from '../../types/type-text.js';
import { Columns, unresolvedColumn } from '../columns.js';
import type { Environment } from '../environment.js';
import { columnsMatching } from './column-patterns.js';
import { aliasOf } from './naming.js';
import type { Scope } from './scope.js';

function fieldsOf(struct: Expression): [name: string, value: Expression][] {
  const type = typeOf(struct);
  if (type.kind !== 'struct') return [];
  return type.fields.map(({ name }, ordinal) => [name, { kind: 'GetStructField', child: struct, ordinal }]);
}

/** What a star lists among `columns`: those of a relation, or the fields of a struct. */
export function listStar(star: Star, columns: Columns, env: Environment): readonly NamedExpression[] | undefined {
  if (star.target.length === 0) return columns.output;
  const qualified = columns.qualifiedBy(star.target);
  if (qualified.length > 0) return qualified;
  const struct = columns.find({ kind: 'Column', name: star.target, span: star.span });
  if (!struct) return undefined;
  if (typeOf(struct).kind !== 'struct') {
    const message = `${mentioned(star.target)} is ${typeSql(typeOf(struct))}, and only a struct has fields to list.`;
    throw new SqlError('_LEGACY_ERROR_TEMP_1050', message, star.span);
  }
  return fieldsOf(struct).map(([name, value]) => aliasOf(value, name, env));
}

/** One entry of EXCEPT: the ordinals of the fields that lead to it from its column. */
interface Exclusion {
  readonly column: Column;
  readonly id: number;
  readonly path: readonly number[];
}

function exclusionOf(column: Column, e: Expression, path: readonly number[] = []): Exclusion {
  if (e.kind === 'Attribute') return { column, id: e.id, path };
  if (e.kind === 'GetStructField') return exclusionOf(column, e.child, [e.ordinal, ...path]);
  const message = `EXCEPT can drop fields of structs only, which ${mentioned(column.name)} is not.`;
  throw new SqlError('EXCEPT_NESTED_COLUMN_INVALID_TYPE', message, column.span);
}

/** What is left of `value`, or undefined if it is dropped whole. */
function remainder(value: Expression, exclusions: readonly Exclusion[], depth: number): Expression | undefined {
  if (exclusions.length === 0) return value;
  if (exclusions.some(({ path }) => path.length === depth)) {
    if (exclusions.length === 1) return undefined;
    const { name, span } = at(exclusions, -1).column;
    throw new SqlError('EXCEPT_OVERLAPPING_COLUMNS', `EXCEPT drops ${mentioned(name)} twice over.`, span);
  }
  const byOrdinal = groupBy(exclusions, ({ path }) => path[depth]);
  return namedStruct(
    fieldsOf(value).flatMap(([name, field], ordinal) => {
      const kept = remainder(field, byOrdinal.get(ordinal) ?? [], depth + 1);
      return kept ? [[name, kept] as const] : [];
    }),
  );
}

function applyExcept(listed: readonly NamedExpression[], star: Star, env: Environment): NamedExpression[] {
  const columns = new Columns(listed.map(toAttribute), env);
  const exclusions = star.except.map((column) => {
    const found = columns.find(column);
    if (!found) throw unresolvedColumn(column, columns.output);
    return exclusionOf(column, found);
  });
  const byId = groupBy(exclusions, ({ id }) => id);
  return listed.flatMap((item) => {
    const own = byId.get(item.id);
    if (!own) return [item];
    const kept = remainder(item.kind === 'Alias' ? item.child : item, own, 0);
    return kept ? [aliasOf(kept, item.name, env)] : [];
  });
}

function expandStar(star: Star, { columns, env }: Scope): readonly Expression[] {
  const listed = listStar(star, columns, env) ?? env.outer?.expand?.(star);
  if (!listed) {
    const target = qualifiedName(star.target);
    const relations = columns.output.flatMap(({ qualifier }) => qualifier.slice(-1));
    const message = `No relation or struct is named \`${target}\`.${didYouMean(target, relations)}`;
    throw new SqlError('CANNOT_RESOLVE_STAR_EXPAND', message, star.span);
  }
  if (star.except.length === 0) return listed;
  const named = listed.map((e) =>
    isNamed(e) ? e : aliasOf(e, e.kind === 'OuterReference' ? e.attribute.name : '', env),
  );
  return applyExcept(named, star, env);
}

/** The columns of a star or of a pattern; undefined for anything else. */
export function expandItem(item: Expr, scope: Scope): readonly Expression[] | undefined {
  return item.kind === 'Star' ? expandStar(item, scope) : columnsMatching(item, scope);
}
