// The types, nullability and output columns of nodes. Expressions and plans share a file because subqueries make
// them recurse into each other.
import { at, mapSame, zip } from '../support/collections.js';
import { internalError } from '../support/errors.js';
import { memoize } from '../tree/memo.js';
import { castMayGiveNull } from '../types/cast-nullability.js';
import {
  arrayType,
  BOOLEAN,
  type DataType,
  type Field,
  mergeNullability,
  structType,
  toField,
} from '../types/data-type.js';
import { AttributeSet } from './attribute-set.js';
import { isTrue, withNullability } from './build.js';
import type {
  Attribute,
  CaseWhen,
  Expression,
  GetArrayStructFields,
  GetStructField,
  NamedExpression,
} from './expression.js';
import type { Generate, JoinType, LogicalPlan } from './plan.js';

export function fieldOf(e: GetStructField | GetArrayStructFields): Field {
  const outer = typeOf(e.child);
  const struct = outer.kind === 'array' ? outer.element : outer;
  if (struct.kind !== 'struct') throw internalError(`A field is taken from a value of type ${struct.kind}.`);
  return at(struct.fields, e.ordinal);
}

const conditionalType = memoize((e: Expression & { kind: 'If' | 'CaseWhen' }): DataType => {
  const values = e.kind === 'If' ? [e.whenTrue, e.whenFalse] : caseValues(e);
  return values.map(typeOf).reduce(mergeNullability);
});

/** Every value that a CASE can give. */
export function caseValues(e: CaseWhen): Expression[] {
  const values = e.branches.map((branch) => branch.value);
  return e.otherwise ? [...values, e.otherwise] : values;
}

export function typeOf(e: Expression): DataType {
  switch (e.kind) {
    // The commonest go first.
    case 'Attribute':
    case 'Literal':
    case 'Call':
    case 'Cast':
      return e.type;
    case 'And':
    case 'Or':
    case 'Not':
    case 'Comparison':
    case 'IsNull':
    case 'IsNotNull':
    case 'In':
    case 'InSet':
    case 'Exists':
    case 'InSubquery':
    case 'DynamicPruningSubquery':
    case 'DynamicPruning':
      return BOOLEAN;
    case 'Alias':
    case 'SortOrder':
    case 'With':
      return typeOf(e.child);
    case 'OuterReference':
      return e.attribute.type;
    case 'If':
    case 'CaseWhen':
      return conditionalType(e);
    case 'GetStructField':
      return fieldOf(e).type;
    case 'GetArrayStructFields': {
      const [array, field] = [typeOf(e.child), fieldOf(e)];
      return arrayType(field.type, field.nullable || (array.kind === 'array' && array.containsNull));
    }
    case 'WindowExpression':
      return typeOf(e.call);
    case 'Lambda':
      return typeOf(e.body);
    case 'ScalarSubquery':
      return at(outputOf(e.plan), 0).type;
    case 'ListQuery': {
      const columns = outputOf(e.plan).slice(0, e.columns);
      return e.columns === 1 ? at(columns, 0).type : structType(columns.map(toField));
    }
    case 'LateralSubquery':
      return arrayType(structType(outputOf(e.plan).map(toField)));
    default:
      return e.type;
  }
}

function caseIsNullable(e: CaseWhen): boolean {
  for (const { condition, value } of e.branches) {
    if (isNullable(value)) return true;
    if (isTrue(condition)) return false;
  }
  return !e.otherwise || isNullable(e.otherwise);
}

const innerIsNullable = memoize((e: Exclude<Expression, Attribute>): boolean => {
  switch (e.kind) {
    case 'Literal':
      return e.value === null;
    case 'BoundReference':
    case 'LambdaVariable':
    case 'CommonRef':
      return e.nullable;
    case 'OuterReference':
      return e.attribute.nullable;
    case 'IsNull':
    case 'IsNotNull':
    case 'Exists':
    case 'DynamicPruningSubquery':
      return false;
    case 'ScalarSubquery':
    case 'LateralSubquery':
    case 'PythonUdf':
      return true;
    case 'Alias':
    case 'Not':
    case 'SortOrder':
    case 'With':
    case 'DynamicPruning':
    case 'GetArrayStructFields':
      return isNullable(e.child);
    case 'Cast':
      return isNullable(e.child) || castMayGiveNull(typeOf(e.child), e.type, e.mode);
    case 'And':
    case 'Or':
      return isNullable(e.left) || isNullable(e.right);
    case 'Comparison':
      return e.operator !== '<=>' && (isNullable(e.left) || isNullable(e.right));
    case 'Arithmetic': {
      const divides = e.operator === '/' || e.operator === '%' || e.operator === 'div';
      const overflowsToNull = e.mode === 'try' || (e.mode === 'legacy' && e.type.kind === 'decimal');
      return divides || overflowsToNull || isNullable(e.left) || isNullable(e.right);
    }
    case 'In':
      return isNullable(e.child) || e.list.some(isNullable);
    case 'InSet':
      return isNullable(e.child) || e.values.includes(null);
    case 'If':
      return isNullable(e.whenTrue) || isNullable(e.whenFalse);
    case 'CaseWhen':
      return caseIsNullable(e);
    case 'GetStructField':
      return isNullable(e.child) || fieldOf(e).nullable;
    case 'Call':
      return e.fn.nullable(e);
    case 'AggregateCall':
      return e.fn.nullable(e);
    case 'WindowExpression':
      return isNullable(e.call);
    case 'ListQuery':
      return outputOf(e.plan).some((column, index) => index < e.columns && column.nullable);
    case 'InSubquery':
      return e.values.some(isNullable) || isNullable(e.query);
    case 'PlannedSubquery':
      return e.values.length === 0 || e.values.some(isNullable);
    case 'Lambda':
      return isNullable(e.body);
  }
});

export function isNullable(e: Expression): boolean {
  return e.kind === 'Attribute' ? e.nullable : innerIsNullable(e);
}

const aliasAttribute = memoize(
  (e: NamedExpression): Attribute => ({
    kind: 'Attribute',
    id: e.id,
    name: e.name,
    nameWithoutIds: e.nameWithoutIds,
    type: typeOf(e),
    nullable: isNullable(e),
    qualifier: e.qualifier,
    tags: undefined,
  }),
);

const isAttribute = (e: Expression): e is Attribute => e.kind === 'Attribute';

export function toAttribute(e: NamedExpression): Attribute {
  return e.kind === 'Attribute' ? e : aliasAttribute(e);
}

/** An operator is rebuilt over a new child far more often than its list changes, so facts are cached by the list. */
export const attributesOf = memoize((columns: readonly NamedExpression[]): readonly Attribute[] =>
  columns.every(isAttribute) ? columns : columns.map(toAttribute),
);

const padded = (columns: readonly Attribute[]): Attribute[] => columns.map((column) => withNullability(column, true));

export function joinOutput(
  joinType: JoinType,
  left: readonly Attribute[],
  right: readonly Attribute[],
  exists?: Attribute,
): readonly Attribute[] {
  switch (joinType) {
    case 'Inner':
    case 'Cross':
      return left.concat(right);
    case 'LeftOuter':
    case 'LeftSingle':
      return [...left, ...padded(right)];
    case 'RightOuter':
      return [...padded(left), ...right];
    case 'FullOuter':
      return [...padded(left), ...padded(right)];
    case 'LeftSemi':
    case 'LeftAnti':
      return left;
    case 'Existence':
      return exists ? [...left, exists] : left;
  }
}

/** The first branch's columns, nullable where any branch's are. */
export function unionOutput(branches: readonly (readonly Attribute[])[]): readonly Attribute[] {
  return branches.reduce((merged, branch) => {
    let index = 0;
    return mapSame(merged, (column) => {
      const other = branch[index++] ?? column;
      const type = mergeNullability(column.type, other.type);
      return withNullability(type === column.type ? column : { ...column, type }, column.nullable || other.nullable);
    });
  });
}

/** The child's columns that a Generate passes on. */
export function requiredChildOutput(plan: Generate): readonly Attribute[] {
  const unrequired = new Set(plan.unrequired);
  return outputOf(plan.child).filter((_, index) => !unrequired.has(index));
}

/** A Generate's own columns as its parent sees them. */
export function generatedOutput({ generatorOutput, qualifier, outer }: Generate): readonly Attribute[] {
  const columns = qualifier
    ? generatorOutput.map((column) => ({ ...column, qualifier: [qualifier] }))
    : generatorOutput;
  return outer ? padded(columns) : columns;
}

export const outputOf: (plan: LogicalPlan) => readonly Attribute[] = memoize((plan: LogicalPlan) => {
  switch (plan.kind) {
    case 'Relation':
    case 'LocalRelation':
    case 'Range':
    case 'InMemoryRelation':
    case 'CTERelationRef':
    case 'UnionLoopRef':
    case 'ScriptTransformation':
    case 'MergeRows':
    case 'Expand':
      return plan.output;
    case 'OneRowRelation':
    case 'InsertIntoFiles':
    case 'WriteTable':
    case 'DeleteFromTable':
    case 'RowCommand':
      return [];
    case 'Project':
      return attributesOf(plan.projectList);
    case 'Aggregate':
      return attributesOf(plan.aggregates);
    case 'Window':
      return [...outputOf(plan.child), ...plan.windowExpressions.map(toAttribute)];
    case 'Join':
      return joinOutput(plan.joinType, outputOf(plan.left), outputOf(plan.right), plan.exists);
    case 'LateralJoin': {
      // Decorrelation adds columns to the subquery; the join passes them on as well.
      return joinOutput(plan.joinType, outputOf(plan.child), outputOf(plan.right.plan));
    }
    case 'DomainJoin': {
      const child = outputOf(plan.child);
      return [...plan.domain, ...(plan.joinType === 'LeftOuter' ? padded(child) : child)];
    }
    case 'Generate':
      return [...requiredChildOutput(plan), ...generatedOutput(plan)];
    case 'Union':
      return unionOutput(plan.children.map(outputOf));
    case 'UnionLoop':
      return zip(unionOutput([outputOf(plan.anchor), outputOf(plan.recursion)]), plan.outputIds).map(
        ([column, id]) => ({
          ...column,
          id,
        }),
      );
    case 'Intersect':
      return zip(outputOf(plan.left), outputOf(plan.right)).map(([a, b]) =>
        withNullability(a, a.nullable && b.nullable),
      );
    case 'Except':
      return outputOf(plan.left);
    case 'SubqueryAlias':
      return outputOf(plan.child).map((column) => ({ ...column, qualifier: plan.name }));
    case 'BatchEvalPython':
      return [...outputOf(plan.child), ...plan.results];
    case 'BatchEvalPythonUDTF':
      return [...plan.required, ...plan.results];
    default:
      return outputOf(plan.child);
  }
});

const setOf = memoize((columns: readonly Attribute[]): AttributeSet => AttributeSet.from(columns));

export const outputSet = (plan: LogicalPlan): AttributeSet => setOf(outputOf(plan));
