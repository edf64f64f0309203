import type { Context } from '../support/context.js';
import type { ComparisonOperator } from '../syntax/expression.js';
import type { Whole } from '../tree/whole.js';
import { BOOLEAN, type DataType, INT, LONG, STRING } from '../types/data-type.js';
import type { Value } from '../types/value.js';
import type { Alias, Attribute, Comparison, Expression, Literal, NamedExpression, SortOrder } from './expression.js';
import type { Filter, LogicalPlan, Project } from './plan.js';

const UNQUALIFIED: readonly string[] = [];

export function literal(value: Value, type: DataType): Literal {
  return { kind: 'Literal', value, type };
}
export const TRUE = literal(true, BOOLEAN);
export const FALSE = literal(false, BOOLEAN);
export const intLiteral = (value: number): Literal => literal(value, INT);
export const longLiteral = (value: bigint): Literal => literal(value, LONG);
export const stringLiteral = (value: string): Literal => literal(value, STRING);
export const nullLiteral = (type: DataType): Literal => literal(null, type);

export const isTrue = (e: Expression): boolean => e.kind === 'Literal' && e.value === true;
export const isFalse = (e: Expression): boolean => e.kind === 'Literal' && e.value === false;
export const isNullLiteral = (e: Expression): boolean => e.kind === 'Literal' && e.value === null;

export function newAttribute(name: string, type: DataType, nullable: boolean, context: Context): Attribute {
  return { kind: 'Attribute', id: context.nextId(), name, type, nullable, qualifier: UNQUALIFIED };
}

/** Another column, or another state of this one, under the same name. */
export function attributeWith(column: Attribute, id: number, type: DataType, nullable: boolean): Attribute {
  const { kind, name, nameWithoutIds, qualifier, tags } = column;
  return { kind, id, name, nameWithoutIds, type, nullable, qualifier, tags } satisfies Whole<Attribute>;
}

export function newAlias(child: Expression, name: string, context: Context): Alias {
  return { kind: 'Alias', child, id: context.nextId(), name, qualifier: UNQUALIFIED };
}

/** Gives `child` the name and id of an existing column. */
export function aliasAs(child: Expression, column: NamedExpression): Alias {
  const { id, name, nameWithoutIds, qualifier } = column;
  const alias: Alias = { kind: 'Alias', child, id, name, qualifier };
  return nameWithoutIds === undefined ? alias : { ...alias, nameWithoutIds };
}

export function withNullability(attribute: Attribute, nullable: boolean): Attribute {
  return attribute.nullable === nullable ? attribute : attributeWith(attribute, attribute.id, attribute.type, nullable);
}

export const and = (left: Expression, right: Expression): Expression => ({ kind: 'And', left, right });
export const or = (left: Expression, right: Expression): Expression => ({ kind: 'Or', left, right });
export const not = (child: Expression): Expression => ({ kind: 'Not', child });
export const isNull = (child: Expression): Expression => ({ kind: 'IsNull', child });
export const isNotNull = (child: Expression): Expression => ({ kind: 'IsNotNull', child });

export function compare(operator: ComparisonOperator, left: Expression, right: Expression): Comparison {
  return { kind: 'Comparison', operator, left, right };
}

export function ifElse(condition: Expression, whenTrue: Expression, whenFalse: Expression): Expression {
  return { kind: 'If', condition, whenTrue, whenFalse };
}

export function ascending(child: Expression): SortOrder {
  return { kind: 'SortOrder', child, ascending: true, nullsFirst: true };
}

function split(e: Expression, kind: 'And' | 'Or', parts: Expression[]): Expression[] {
  if ((e.kind === 'And' || e.kind === 'Or') && e.kind === kind) return split(e.right, kind, split(e.left, kind, parts));
  parts.push(e);
  return parts;
}

export const conjuncts = (e: Expression | undefined): Expression[] => (e ? split(e, 'And', []) : []);
export const disjuncts = (e: Expression): Expression[] => split(e, 'Or', []);

/** `(a AND b) AND c`; undefined for an empty list. */
export const andAll = (parts: readonly Expression[]): Expression | undefined =>
  parts.length > 0 ? parts.reduce(and) : undefined;
export const orAll = (parts: readonly Expression[]): Expression | undefined =>
  parts.length > 0 ? parts.reduce(or) : undefined;

export function project(projectList: readonly NamedExpression[], child: LogicalPlan): Project {
  return { kind: 'Project', projectList, child };
}

export function filter(condition: Expression, child: LogicalPlan): Filter {
  return { kind: 'Filter', condition, child };
}

/** `child` itself when there are no conditions. */
export function filterAll(conditions: readonly Expression[], child: LogicalPlan): LogicalPlan {
  const condition = andAll(conditions);
  return condition ? filter(condition, child) : child;
}
