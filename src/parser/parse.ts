import { unsupported } from '../support/errors.js';
import type { Source, Span } from '../support/source.js';
import type { Expr, Name } from '../syntax/expression.js';
import type { ColumnDefinition, Statement } from '../syntax/statement.js';
import type { DataType } from '../types/data-type.js';
import type { ParseOptions } from './options.js';

/** Each span runs from a statement's first token to its last. Never throws: faults surface in `parseStatement`. */
export function splitStatements(source: Source): Span[] {
  return [{ source, start: 0, end: source.text.length }];
}
export function parseStatement(span: Span, _options: ParseOptions = {}): Statement {
  throw unsupported('statements', span);
}
/** An expression, with or without an alias. */
export function parseExpression(_text: string): Expr {
  throw unsupported('expressions');
}
export function parseDataType(_text: string): DataType {
  throw unsupported('types');
}
/** `a INT, b STRING`. */
export function parseColumns(_text: string): ColumnDefinition[] {
  throw unsupported('columns');
}
export function parseName(_text: string): Name {
  throw unsupported('names');
}
