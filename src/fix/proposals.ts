// The edits that a statement's report calls for.
import { hasCteOptions } from '../report/findings/needs-newer-spark.js';
import { isIgnored } from '../report/ignored.js';
import { type Place, placeAt } from '../report/place.js';
import type { CacheScript, WhatIf } from '../report/result.js';
import { ephemeralNamed } from '../sources/dbt/ephemerals.js';
import { CteText } from './cte-text.js';
import { obstacleTo, obstacleToForm } from './obstacles.js';
import { put, type Splice, spliced } from './splice.js';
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
  /** What the report expects of sharing it. */
  readonly whatIf?: WhatIf;
  readonly splices: readonly Splice[];
}

export interface Refusal extends Subject {
  readonly reason: string;
  /** SQL that does what the edit could not. */
  readonly instead?: string | undefined;
}

const IN_VARIABLE = 'a variable holds part of its definition';

const subjectOf = ({ clause }: OwnCte): Subject => ({ name: clause.name, place: placeAt(clause.span) });

/** Between the keyword and the form, in the order in which to try them. */
function conversions(cte: OwnCte, index: number, statement: PlannedStatement): Edit[] {
  const { clause, isRecursive, result } = cte;
  const text = CteText.of(clause);
  const edit = (action: Action, splices: readonly Splice[]): Edit => ({
    ...subjectOf(cte),
    action,
    cte: index,
    splices,
  });
  if (hasCteOptions(statement.spark)) {
    const splices = clause.option ? undefined : text?.formToKeyword();
    return splices ? [edit('to-keyword', splices)] : [];
  }
  const bare = text?.withoutKeyword() ?? [];
  if (!text || bare.length === 0 || isIgnored('needs-newer-spark', clause.span, statement.span)) return [];
  const isWrapped =
    clause.option === 'MATERIALIZED' && !isRecursive && !result.whatIf?.obstacle && !obstacleToForm(statement);
  return [...(isWrapped ? [edit('to-form', text.keywordToForm())] : []), edit('drop-keyword', bare)];
}

export function conversionsFor(statement: PlannedStatement): Edit[] {
  return statement.ctes.flatMap((cte, index) => conversions(cte, index, statement));
}

/** Undefined where other changes make this one needless. */
export function refusalBy(whatIf: WhatIf, { name, place }: Subject): Refusal | undefined {
  const { unsafe, obstacle, verdict = '', message, costs, script, workaround } = whatIf;
  if (verdict === 'Not needed.') return undefined;
  const doubt = /^Not recommended: (.*)\.$/s.exec(verdict)?.[1];
  const noCache = verdict.startsWith('Nor ') ? `. ${verdict.slice(0, -1)}` : '';
  const reason = obstacle ? obstacle + noCache : (unsafe?.[0] ?? (doubt ? [doubt, ...costs].join('; ') : message));
  return { name, place, reason, instead: script && workaround };
}

/** The statement with the CTE read from a cache, between the statements that fill and drop that. */
function cached({ clause }: OwnCte, { before, body, after }: CacheScript, { span }: PlannedStatement): string {
  return `${before.trim()}\n${spliced(span.source.text, [put(clause.query.span, body)], span)};\n${after.trim()}`;
}

function sharing(cte: OwnCte, index: number, statement: PlannedStatement): Edit | Refusal | undefined {
  const { whatIf, name } = cte.result;
  const subject = subjectOf(cte);
  // What its author chose to share, or not to, stays so.
  if (whatIf?.option !== 'MATERIALIZED' || cte.clause.option) return undefined;
  if (!whatIf.recommended) {
    const refusal = refusalBy(whatIf, subject);
    return refusal && { ...refusal, instead: whatIf.script && cached(cte, whatIf.script, statement) };
  }
  if (ephemeralNamed(name) !== undefined) return undefined;
  const { filter } = whatIf;
  const text = CteText.of(cte.clause);
  const obstacle = obstacleTo(name, filter, statement);
  if (!text || obstacle) return { ...subject, reason: obstacle ?? IN_VARIABLE };
  const splices = hasCteOptions(statement.spark) ? text.withKeyword(filter) : text.withForm(filter);
  return { ...subject, action: 'share', cte: index, whatIf, splices };
}

export function sharingsFor(statement: PlannedStatement): (Edit | Refusal)[] {
  return statement.ctes.flatMap((cte, index) => sharing(cte, index, statement) ?? []);
}
