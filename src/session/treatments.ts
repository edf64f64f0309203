// What may be done with each statement of a file. Every treatment also makes its change to the session.

import type { Survey } from '../infer/survey.js';
import type { Result } from '../report/result.js';
import type { Statement } from '../syntax/statement.js';
import { findingsInCreate } from './created-ctes.js';
import type { ExplainOptions } from './environment.js';
import type { Execution } from './execution.js';
import { explainQuery } from './explain-query.js';
import { queryOf, runStatement } from './run-statement.js';

export type Outcome = Omit<Result, 'version' | 'file' | 'line'>;
export type Treatment = (statement: Statement, execution: Execution) => Outcome | undefined;

export const running: Treatment = (statement, execution) => void runStatement(statement, execution);

function optionsFor(statement: Statement, options: ExplainOptions): ExplainOptions {
  const mode = statement.kind === 'Explain' ? statement.mode : undefined;
  return mode && mode !== 'codegen' ? { ...options, mode } : options;
}

export function explaining(options: ExplainOptions): Treatment {
  return (statement, execution) => {
    const query = queryOf(statement);
    // Explaining comes first, since the query of `CREATE OR REPLACE t` reads the old t.
    const outcome = query && explainQuery(query, statement, execution, optionsFor(statement, options));
    runStatement(statement, execution);
    if (outcome?.findings && query && statement.kind === 'CreateTable') {
      const added = findingsInCreate(query, outcome.ctes ?? [], execution.context.spark);
      return { ...outcome, findings: [...added, ...outcome.findings] };
    }
    return outcome && statement.kind === 'CreateView' ? { ...outcome, definesView: true } : outcome;
  };
}

/** Adds queries to `survey` in place of planning them. */
export function surveying(survey: Survey): Treatment {
  return (statement, execution) => {
    const { catalog } = execution;
    const query = queryOf(statement);
    const shape = query && survey.add(query, catalog);
    runStatement(statement, execution);
    const created =
      statement.kind === 'CreateTable'
        ? catalog.metastore.relations.get(catalog.storedName(statement.name))
        : undefined;
    if (shape && created?.kind === 'table') survey.derive(created.table, shape);
    return undefined;
  };
}
