import { Chalk, type ChalkInstance } from 'chalk';
import { findingText, type Place, placeOf, placeText } from '../report/place.js';
import type { ErrorResult, Finding } from '../report/result.js';
import { inert, oneLine } from '../support/text.js';

/** Generated SQL may be one line of megabytes. */
const REACH = 80;

export function palette(colour: boolean): ChalkInstance {
  return new Chalk({ level: colour ? 1 : 0 });
}

/** Terminals give wide characters two cells, and combining marks none. */
function blank(text: string): string {
  const wide = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Emoji_Presentation}]/gu;
  return text.replace(/\p{M}/gu, '').replace(wide, '  ').replace(/[^\t]/gu, ' ');
}

function excerpt({ line, column = 1, sourceLine, length = 1 }: ErrorResult, paint: ChalkInstance): string {
  if (sourceLine === undefined) return '';
  const start = column - 1;
  const end = start + Math.min(length, REACH);
  const before = inert((start > REACH ? '...' : '') + sourceLine.slice(Math.max(0, start - REACH), start));
  const fault = inert(sourceLine.slice(start, end));
  const after = inert(sourceLine.slice(end, end + REACH)) + (sourceLine.length > end + REACH ? '...' : '');
  const carets = paint.red('^'.repeat(Math.max(1, blank(fault).length)));
  const gutter = ` ${line} | `;
  return `${paint.dim(gutter)}${before}${fault}${after}\n${paint.dim('| '.padStart(gutter.length))}${blank(before)}${carets}\n`;
}

/** `file:line:column: error[CONDITION]: message`, then the source line with a caret. */
export function diagnostic(error: ErrorResult, file: string | undefined, colour: boolean, cell?: number): string {
  const paint = palette(colour);
  const place =
    error.line === undefined ? '' : `${placeText(placeOf(error, { file: file ?? '', cell }))}:${error.column}: `;
  const message = process.env.CTE_EXPLAIN_DEBUG ? error.message : oneLine(error.message);
  return `${paint.bold(place)}${paint.red.bold(`error[${error.condition}]`)}: ${message}\n${excerpt(error, paint)}`;
}

/** `file:line: finding[rule]: cte: message`. */
export function findingLine(finding: Finding, statement: Place, colour: boolean): string {
  const paint = palette(colour);
  return `${paint.bold(`${placeText(placeOf(finding, statement))}: `)}${paint.yellow.bold(`finding[${finding.rule}]`)}: ${oneLine(findingText(finding))}.\n`;
}
