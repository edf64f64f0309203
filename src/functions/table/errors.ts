import type { Expression } from '../../ir/expression.js';
import { sqlText } from '../../ir/expression-text.js';
import { typeOf } from '../../ir/schema.js';
import { SqlError } from '../../support/errors.js';
import { typeSql } from '../../types/type-text.js';
import { mismatch as typeMismatch } from '../core/mismatch.js';

/** `problem` completes a sentence that starts with the function's name. */
export function mismatch(subcondition: string, name: string, problem: string): SqlError {
  return typeMismatch(subcondition, `\`${name}\` ${problem}.`);
}

export function wrongType(name: string, expected: string, arg: Expression): SqlError {
  const problem = `takes ${expected}, but ${sqlText(arg)} is ${typeSql(typeOf(arg))}`;
  return mismatch('UNEXPECTED_INPUT_TYPE', name, problem);
}

export function wrongCount(name: string, expected: string, count: number): SqlError {
  return new SqlError('WRONG_NUM_ARGS.WITHOUT_SUGGESTION', `\`${name}\` takes ${expected}, but was given ${count}.`);
}

export function unsupportedSyntax(name: string, syntax: string): SqlError {
  return new SqlError('INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX', `\`${name}\` does not accept ${syntax}.`);
}
