import type { CatalogReader } from '../catalog/entries.js';
import type { CteDeclaration } from '../cte/decision.js';
import type { Expression, Literal } from '../ir/expression.js';
import type { LogicalPlan } from '../ir/plan.js';
import type { Context } from '../support/context.js';
import { unsupported } from '../support/errors.js';
import type { Expr } from '../syntax/expression.js';
import type { Query } from '../syntax/query.js';

export interface AnalyzeOptions {
  /** Values for `:name`. */
  readonly parameters?: ReadonlyMap<string, Literal> | undefined;
}

export interface Analysis {
  readonly plan: LogicalPlan;
  readonly ctes: CteDeclaration[];
}

export function analyze(
  query: Query,
  _catalog: CatalogReader,
  _context: Context,
  _options: AnalyzeOptions = {},
): Analysis {
  throw unsupported('queries', query.span);
}

/** Resolves an expression that reads no table, such as the value of a variable. */
export function analyzeExpression(
  e: Expr,
  _catalog: CatalogReader,
  _context: Context,
  _options: AnalyzeOptions = {},
): Expression {
  throw unsupported('expressions', e.span);
}
