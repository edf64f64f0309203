import { project } from '../../ir/build.js';
import type { LogicalPlan } from '../../ir/plan.js';
import { outputOf } from '../../ir/schema.js';
import { zip } from '../../support/collections.js';
import { SqlError } from '../../support/errors.js';
import type { Span } from '../../support/source.js';
import type { Environment } from '../environment.js';
import { aliasOf } from '../expressions/naming.js';

export function subqueryAlias(name: readonly string[], child: LogicalPlan): LogicalPlan {
  return { kind: 'SubqueryAlias', name, child };
}

/** Applies a list of column names, if there is one. */
export function renameColumns(
  plan: LogicalPlan,
  names: readonly string[],
  span: Span,
  env: Environment,
  condition = 'ASSIGNMENT_ARITY_MISMATCH',
): LogicalPlan {
  if (names.length === 0) return plan;
  const output = outputOf(plan);
  if (names.length !== output.length) {
    throw new SqlError(condition, `${names.length} name(s) are given for ${output.length} column(s).`, span);
  }
  return project(
    zip(output, names).map(([column, name]) => aliasOf(column, name, env)),
    plan,
  );
}
