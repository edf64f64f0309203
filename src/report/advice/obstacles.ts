// Where a CTE cannot be shared within its statement, on the chosen Spark.

import type { CteDeclaration, Substitution } from '../../cte/decision.js';
import { escapingReference } from '../../cte/outer-reference.js';
import type { LogicalPlan } from '../../ir/plan.js';
import { someNode } from '../../optimizer/shared/cached-data.js';
import type { Span } from '../../support/source.js';
import type { Statement } from '../../syntax/statement.js';
import { hasCteOptions } from '../findings/needs-newer-spark.js';
import type { Use } from './readers.js';
import type { Trial } from './trial.js';

export function isCorrelated(cte: CteDeclaration, ctes: readonly CteDeclaration[]): boolean {
  const bodies = new Map(ctes.map(({ id, bodies: [body] }) => [id, body]));
  return cte.bodies.some((body) => escapingReference(body, (id) => bodies.get(id)));
}

export const liesIn = (part: Span, whole: Span): boolean =>
  part.source === whole.source && part.start >= whole.start && part.end <= whole.end;

export const explained = (statement: Statement): Statement =>
  statement.kind === 'Explain' ? statement.statement : statement;

const INLINES: Readonly<Record<Substitution, string>> = {
  command: 'of a write',
  'row-level-write': 'of a MERGE, UPDATE or DELETE on Iceberg',
  'multi-insert': 'of a multi-insert',
  'legacy-command': 'of a command under spark.sql.legacy.inlineCTEInCommands',
  'legacy-precedence': 'under the LEGACY ctePrecedencePolicy',
};

/** Whether the CTE is written in a view, whose other readers are not in sight. */
export const isInView = (cte: CteDeclaration, { statement }: Trial): boolean =>
  explained(statement).kind === 'CreateView' || (!cte.view && !liesIn(cte.span, statement.span));

function isInStoredView(cte: CteDeclaration, analyzed: LogicalPlan, trial: Trial): boolean {
  const statement = explained(trial.statement);
  if (cte.view || liesIn(cte.span, statement.span))
    return statement.kind === 'CreateView' && statement.scope === 'permanent';
  const holds = (plan: LogicalPlan): boolean =>
    someNode(plan, (node) => node.kind === 'CTERelationDef' && node.id === cte.id);
  // A temporary view's name has no catalog.
  return someNode(analyzed, (plan) => plan.kind === 'View' && plan.name.length > 2 && holds(plan));
}

export function obstacleTo(
  cte: CteDeclaration,
  { strict }: Use,
  analyzed: LogicalPlan,
  trial: Trial,
): string | undefined {
  const { spark } = trial.context;
  const statement = explained(trial.statement);
  // CREATE TABLE … AS is planned by its query alone.
  const isCreated = statement.kind === 'CreateTable' && spark.has('substitutesCtesInCommands');
  const why = cte.substituted?.why ?? (isCreated ? 'command' : undefined);
  if (why) return `Spark ${spark.version} inlines every CTE ${INLINES[why]}`;
  if (cte.view?.references.some((reference) => !liesIn(reference, statement.span)))
    return 'another view reads it, and no CTE of this statement reaches there';
  if (hasCteOptions(spark)) return undefined;
  const lacks = `Spark ${spark.version} shares only a non-deterministic CTE`;
  if (cte.recursive) return `${lacks}, and a recursive one cannot be wrapped to look so`;
  if (strict) return `${lacks}, and refuses one in ${strict}`;
  if (someNode(analyzed, (plan) => plan.kind === 'RowCommand' && plan.table.inferred === true))
    return `${lacks}, which the guessed target would refuse if it is an Iceberg table`;
  return isInStoredView(cte, analyzed, trial)
    ? `${lacks}, which some readers of a stored view would refuse`
    : undefined;
}
