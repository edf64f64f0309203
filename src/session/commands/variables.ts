import type { Variable } from '../../catalog/entries.js';
import { nullLiteral } from '../../ir/build.js';
import type { Literal } from '../../ir/expression.js';
import { at } from '../../support/collections.js';
import { SqlError, unsupported } from '../../support/errors.js';
import { mentioned } from '../../support/names.js';
import type { Expr, Name } from '../../syntax/expression.js';
import type { DeclareVariables, SetVariables } from '../../syntax/statement.js';
import { type DataType, NULL } from '../../types/data-type.js';
import { type CommandContext, mayCreate } from './command.js';

export function variableNotFound(name: Name, condition: string): SqlError {
  return new SqlError(condition, `There is no variable ${mentioned(name)}. DECLARE it first.`);
}

function constantValue(value: Expr, type: DataType | undefined, context: CommandContext): Literal {
  const constant = context.constant(value, type);
  // The value would show in later plans, and may decide their shape.
  if (!constant) throw unsupported('a variable whose value comes from running a query', value.span);
  return constant;
}

export function declareVariables(statement: DeclareVariables, context: CommandContext): void {
  const { variables } = context.catalog.manager;
  const value = statement.value
    ? constantValue(statement.value, statement.type, context)
    : nullLiteral(statement.type ?? NULL);
  for (const parts of statement.names) {
    const name = at(parts, -1);
    mayCreate(
      { name: parts, replace: statement.replace, ifNotExists: false },
      variables.get([name]) !== undefined,
      'VARIABLE_ALREADY_EXISTS',
    );
    variables.set([name], { name, value, initial: value });
  }
}

export function setVariables(statement: SetVariables, context: CommandContext): void {
  const { variables } = context.catalog.manager;
  // Every right side sees the values from before the statement.
  const assigned = statement.assignments.map(({ name, value }): Variable => {
    const variable = variables.get(name.slice(-1));
    if (!variable) throw variableNotFound(name, 'UNRESOLVED_VARIABLE');
    return { ...variable, value: value ? constantValue(value, variable.value.type, context) : variable.initial };
  });
  for (const variable of assigned) variables.set([variable.name], variable);
}
