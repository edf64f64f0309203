// How findings name the user's SQL and tables.

import { tokenize } from '../../parser/lexer.js';
import { inHost, type Span, spanText } from '../../support/source.js';
import { listed } from '../../support/text.js';
import { type AnyPlan, tableName } from '../executed.js';
import { shortName } from '../plan-qualities.js';
import { inputsOf } from '../sizes.js';

const LONGEST = 100;

const punctuationOf = (text: string): string => text.replace(/[^"'(),\n]/g, '');

/** A template or a program spells variables and escapes in its own way. Its text is taken where it has the same shape. */
function asWritten(span: Span): string {
  const [sql, own] = [spanText(span), spanText(inHost(span))];
  return own !== '' && !own.includes('\n') && punctuationOf(own) === punctuationOf(sql) ? own : sql;
}

/** The SQL on one line and without comments, so that it can be pasted. Undefined if that is too long to read. */
export function quoted(span: Span): string | undefined {
  let [text, end] = ['', 0];
  for (const token of tokenize(asWritten(span))) {
    text += (token.start > end ? ' ' : '') + token.text;
    end = token.end;
    if (text.length > LONGEST || /[\r\n]/.test(token.text)) return undefined;
  }
  return text;
}

/** The tables whose rows reach an operator. */
export function tablesText(operator: AnyPlan): string {
  const names = new Set(inputsOf(operator).map((table) => shortName(tableName(table))));
  return names.size > 0 ? listed([...names], 3) : 'a generated series';
}
