// Where a CTE cannot be shared within its statement, on the chosen Spark.

import type { CteDeclaration, Substitution } from '../../cte/decision.js';
import { escapingReference } from '../../cte/outer-reference.js';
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

export function obstacleTo(cte: CteDeclaration, { strict }: Use, trial: Trial): string | undefined {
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
  return statement.kind === 'CreateView' && statement.scope === 'permanent'
    ? `${lacks}, which some readers of a stored view would refuse`
    : undefined;
}
