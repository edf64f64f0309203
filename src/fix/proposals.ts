// The edits that a statement's report calls for.
import { hasCteOptions } from '../report/findings/needs-newer-spark.js';
import { type Place, placeAt } from '../report/place.js';
import { CteText } from './cte-text.js';
import { obstacleTo } from './obstacles.js';
import type { Splice } from './splice.js';
import type { OwnCte, PlannedStatement } from './statements.js';

/** `to-form` and `drop-keyword` make the SQL one that an older Spark can parse, and `to-keyword` tidies it for a newer. */
export type Action = 'share' | 'to-form' | 'to-keyword' | 'drop-keyword';

export interface Subject {
  readonly name: string;
  readonly place: Place;
}

export interface Edit extends Subject {
  readonly action: Action;
  /** The CTE's index among the statement's own. */
  readonly cte: number;
  readonly filter?: string | undefined;
  readonly splices: readonly Splice[];
}

export interface Refusal extends Subject {
  /** Completes "not changed, since". */
  readonly reason: string;
  /** SQL that does what the edit could not. */
  readonly instead?: string | undefined;
}

export interface Proposals {
  /** Each is a set of edits to make together. The first that can be proved is taken. */
  readonly attempts: readonly (readonly Edit[])[];
  readonly refusals: readonly Refusal[];
}

const IN_VARIABLE = 'a variable holds part of its definition';

const subjectOf = ({ clause }: OwnCte): Subject => ({ name: clause.name, place: placeAt(clause.span) });

/** Between the keyword and the form, in the order in which to try them. */
function conversions(cte: OwnCte, index: number, { spark }: PlannedStatement): Edit[] {
  const { clause, isRecursive } = cte;
  const text = CteText.of(clause);
  const edit = (action: Action, splices: readonly Splice[]): Edit => ({
    ...subjectOf(cte),
    action,
    cte: index,
    splices,
  });
  if (hasCteOptions(spark)) {
    const splices = clause.option ? undefined : text?.formToKeyword();
    return splices ? [edit('to-keyword', splices)] : [];
  }
  const bare = text?.withoutKeyword() ?? [];
  if (!text || bare.length === 0) return [];
  const isWrapped = clause.option === 'MATERIALIZED' && !isRecursive;
  return [...(isWrapped ? [edit('to-form', [...bare, ...text.withForm()])] : []), edit('drop-keyword', bare)];
}

function sharing(cte: OwnCte, index: number, statement: PlannedStatement): Edit | Refusal | undefined {
  const { whatIf } = cte.result;
  const subject = subjectOf(cte);
  // What its author chose to share, or not to, stays so.
  if (whatIf?.option !== 'MATERIALIZED' || cte.clause.option) return undefined;
  if (!whatIf.recommended) return { ...subject, reason: whatIf.unsafe?.[0] ?? whatIf.obstacle ?? whatIf.message };
  const { filter } = whatIf;
  const text = CteText.of(cte.clause);
  const obstacle = obstacleTo(statement, filter);
  if (!text || obstacle) return { ...subject, reason: obstacle ?? IN_VARIABLE };
  const splices = hasCteOptions(statement.spark) ? text.withKeyword(filter) : text.withForm(filter);
  return { ...subject, action: 'share', cte: index, filter, splices };
}

export function proposalsFor(statement: PlannedStatement): Proposals {
  const converted = statement.ctes.flatMap((cte, index) => conversions(cte, index, statement));
  const verdicts = statement.ctes.flatMap((cte, index) => sharing(cte, index, statement) ?? []);
  const shared = verdicts.filter((verdict) => 'action' in verdict);
  return {
    attempts: [
      ...converted.map((edit) => [edit]),
      // The report chooses them as a set.
      ...(shared.length > 1 ? [shared] : []),
      ...shared.map((edit) => [edit]),
    ],
    refusals: verdicts.filter((verdict) => 'reason' in verdict),
  };
}
