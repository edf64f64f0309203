// Rejects a query that reads a partitioned table with no filter on any of its partition columns.
//   cte-explain --extension examples/require-partition-filter.mjs query.sql
import { build, expressionTree, outputOf, planTree, referencesOf, SqlError } from 'cte-explain';

const ids = (attributes) => [...attributes].map(({ id }) => id);

/** The ids that a filtered column has in each input, following renames, unions and CTE references. */
function renamed(from, to, filtered) {
  return new Set(ids(to).filter((_, position) => filtered.has(from[position]?.id)));
}

/** Walks down from the result, carrying the ids of the columns that some filter above tests. */
function visit(plan, filtered, definitions) {
  for (const definition of plan.kind === 'WithCTE' ? plan.definitions : []) definitions.set(definition.id, definition);
  const below = new Set(filtered);
  if (plan.kind === 'Filter') {
    const tests = build.conjuncts(plan.condition).filter((test) => test.kind !== 'IsNotNull');
    for (const id of tests.flatMap((test) => ids(referencesOf(test)))) below.add(id);
  }
  const columns = plan.projectList ?? plan.aggregates ?? [];
  for (const column of columns)
    if (filtered.has(column.id) && column.child?.kind === 'Attribute') below.add(column.child.id);
  for (const expression of [
    ...columns,
    ...(plan.condition ? [plan.condition] : []),
    ...(plan.kind === 'LateralJoin' ? [plan.right] : []),
  ]) {
    for (const subquery of expressionTree.collect(expression, (e) => 'plan' in e))
      visit(subquery.plan, new Set(), definitions);
  }

  if (plan.kind === 'Relation') {
    const { name, partitionColumns } = plan.table;
    const isFiltered = plan.output.some((column) => partitionColumns.includes(column.name) && filtered.has(column.id));
    if (partitionColumns.length > 0 && !isFiltered) {
      const message = `${name.at(-1)} is read without a filter on ${partitionColumns.join(' or ')}.`;
      throw new SqlError('PARTITION_FILTER_REQUIRED', message, plan.span);
    }
  } else if (plan.kind === 'CTERelationRef') {
    const body = definitions.get(plan.cteId).child;
    visit(body, renamed(plan.output, outputOf(body), filtered), definitions);
  } else if (plan.kind === 'Union') {
    for (const branch of plan.children) visit(branch, renamed(outputOf(plan), outputOf(branch), filtered), definitions);
  } else {
    for (const child of plan.kind === 'WithCTE' ? [plan.child] : planTree.children(plan))
      visit(child, below, definitions);
  }
}

export default function requirePartitionFilter(extensions) {
  extensions.injectCheckRule((plan) => visit(plan, new Set(), new Map()));
}
