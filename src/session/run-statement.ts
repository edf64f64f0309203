import { stringLiteral } from '../ir/build.js';
import type { Query } from '../syntax/query.js';
import type { Statement } from '../syntax/statement.js';
import { alter } from './commands/alter.js';
import { cacheTable, forgetCached, uncacheTable } from './commands/cache-table.js';
import { createFunction } from './commands/create-function.js';
import { createFileView, createTable } from './commands/create-table.js';
import { createView } from './commands/create-view.js';
import { drop } from './commands/drop.js';
import { createDatabase, use } from './commands/namespaces.js';
import { declareVariables, setVariables } from './commands/variables.js';
import type { Execution } from './execution.js';

/** The query by which a statement is explained, if it has one. */
export function queryOf(statement: Statement): Query | undefined {
  if (statement.kind === 'Explain') return queryOf(statement.statement);
  return 'query' in statement ? statement.query : undefined;
}

/** Makes the change to the session that a statement stands for. */
export function runStatement(statement: Statement, execution: Execution): void {
  const { parts, placeholders } = execution.environment;
  if (statement.kind === 'Drop' || ('replace' in statement && statement.replace && 'name' in statement))
    forgetCached(statement.name, execution);
  switch (statement.kind) {
    case 'CreateTable':
      return createTable(statement, execution);
    case 'CreateFileView':
      return createFileView(statement, execution);
    case 'CreateView':
      return createView(statement, execution.context.settings, execution);
    case 'CreateFunction':
      return createFunction(statement, execution);
    case 'CreateDatabase':
      return createDatabase(statement, execution);
    case 'Drop':
      return drop(statement, execution);
    case 'Alter':
      return alter(statement, execution);
    case 'SetConfig':
      return parts.conf.set(statement.key, statement.value);
    case 'ResetConfig':
      return parts.conf.reset(statement.key);
    case 'Use':
      return use(statement, execution);
    case 'DeclareVariables':
      return declareVariables(statement, execution);
    case 'SetVariables':
      return setVariables(statement, execution);
    case 'CreateWidget': {
      const value = stringLiteral(statement.defaultValue);
      return placeholders.widgets.set([statement.name], { name: statement.name, value, initial: value });
    }
    case 'CacheTable':
      return cacheTable(statement, execution);
    case 'UncacheTable':
      return uncacheTable(statement, execution);
    case 'QueryStatement':
    case 'Explain':
    case 'Skipped':
      return;
  }
}
