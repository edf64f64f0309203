import { EPHEMERAL_PREFIX } from '../support/names.js';
import { inHost, positionOf, type Source, type Span } from '../support/source.js';
import { oneLine } from '../support/text.js';
import type { Finding } from './result.js';

/** Where something stands in the user's files. */
export interface Place {
  readonly file: string;
  readonly cell?: number | undefined;
  readonly line?: number | undefined;
}

export function placeAt(span: Span): { file: string; cell?: number; line: number } {
  const { name, cell } = inHost(span).source;
  return { file: name, ...(cell !== undefined && { cell }), line: positionOf(span).line };
}

/** The file and cell of `span`, where they are not those of `statement`. `placeOf` puts them back. */
export function elsewhere(span: Span, statement: Source): { file?: string; cell?: number } {
  const { name, cell } = inHost(span).source;
  const isOtherFile = name !== statement.name;
  return {
    ...(isOtherFile && { file: name }),
    ...(cell !== undefined && (isOtherFile || cell !== statement.cell) && { cell }),
  };
}

/** The place of a CTE, finding or error, which names its file and cell only where they are not the statement's. */
export function placeOf(part: Partial<Place>, statement: Place): Place {
  const cell = part.cell ?? (part.file === undefined ? statement.cell : undefined);
  return { file: part.file ?? statement.file, ...(cell !== undefined && { cell }), line: part.line ?? statement.line };
}

/** The name of the CTE or view that a finding is about, if it is about one. */
export const subjectOf = ({ cte, view }: Pick<Finding, 'cte' | 'view'>): string | undefined => cte ?? view;

/** dbt gives the CTE of an ephemeral model a prefix that the user never wrote. */
export const ownName = (name: string): string =>
  name.startsWith(EPHEMERAL_PREFIX) ? name.slice(EPHEMERAL_PREFIX.length) : name;

export const shownSubject = ({ cte, view }: Pick<Finding, 'cte' | 'view'>): string | undefined =>
  cte === undefined ? view : ownName(cte);

/** A finding's message, after the name of what it is about. */
export function findingText(finding: Pick<Finding, 'cte' | 'view' | 'message'>): string {
  const subject = shownSubject(finding);
  return subject === undefined ? finding.message : `${subject}: ${finding.message}`;
}

/** `file:line`, or in a notebook with numbered cells `file:cell 3:line`. */
export function placeText({ file, cell, line }: Place): string {
  return [oneLine(file), cell !== undefined && `cell ${cell}`, line].filter(Boolean).join(':');
}
