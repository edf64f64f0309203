// Operators and casts called by name, and the `try_` forms of arithmetic.

import type { Expression } from '../../ir/expression.js';
import { typeOf } from '../../ir/schema.js';
import { at } from '../../support/collections.js';
import type { ArithmeticOperator, BinaryOperator, Unary } from '../../syntax/expression.js';
import {
  BINARY,
  BOOLEAN,
  BYTE,
  DATE,
  type DataType,
  DOUBLE,
  decimalType,
  FLOAT,
  INT,
  isNumeric,
  LONG,
  SHORT,
  STRING,
  TIMESTAMP,
} from '../../types/data-type.js';
import { resolveArithmetic } from '../core/arithmetic.js';
import { explicitCast } from '../core/cast.js';
import { nullOnError } from '../core/cast-value.js';
import { resolveBinary, resolveIn, resolveUnary } from '../core/operators.js';
import { wrongCount } from '../table/errors.js';
import { generic } from '../table/generic.js';
import { dispatch, FIRST, type FunctionRow, type FunctionTable, internal, replaced, scalar } from '../table/row.js';

function spelled(e: Expression, spelling: string | undefined): Expression {
  return spelling && (e.kind === 'Call' || e.kind === 'Arithmetic') ? { ...e, spelling } : e;
}

function unary(operator: Unary['operator'], spelling?: string): FunctionRow {
  return dispatch('any', (args, scope) => spelled(resolveUnary(operator, at(args, 0), scope), spelling));
}

function binary(operator: Exclude<BinaryOperator, '||'>, spelling?: string): FunctionRow {
  return dispatch('any, any', (args, scope) =>
    spelled(resolveBinary(operator, at(args, 0), at(args, 1), scope), spelling),
  );
}

/** Unlike CAST, these leave no trace in a column's name. */
function cast(type: DataType): FunctionRow {
  return dispatch('any', (args, scope) => {
    const result = explicitCast(at(args, 0), type, false, scope);
    return result.kind === 'Cast' ? { ...result, explicit: undefined } : result;
  });
}

function attempt(operator: ArithmeticOperator): FunctionRow {
  return replaced('any, any', (args, scope) => {
    const [left, right] = [at(args, 0), at(args, 1)];
    if (args.every((arg) => isNumeric(typeOf(arg)))) return resolveArithmetic(operator, left, right, scope, 'try');
    return scope.call('TryEval', resolveArithmetic(operator, left, right, scope, 'ansi'));
  });
}

export const operatorsTable = (): FunctionTable => ({
  '+': binary('+'),
  '-': binary('-'),
  '*': binary('*'),
  '/': binary('/'),
  '%': binary('%'),
  mod: binary('%', 'mod'),
  div: binary('div'),
  '&': binary('&'),
  '|': binary('|'),
  '^': binary('^'),
  '<<': binary('<<'),
  '>>': binary('>>'),
  '>>>': binary('>>>'),
  '=': binary('='),
  '==': binary('='),
  '<=>': binary('<=>'),
  '<': binary('<'),
  '<=': binary('<='),
  '>': binary('>'),
  '>=': binary('>='),
  and: binary('and'),
  or: binary('or'),
  not: unary('not'),
  '!': unary('not'),
  '~': unary('~'),
  negative: generic('numeric T => T', unary('-', 'negative')),
  positive: generic('numeric T => T', unary('+')),
  in: dispatch('any, any...', (args, scope) => resolveIn(at(args, 0), args.slice(1), scope)),

  try_add: attempt('+'),
  try_subtract: attempt('-'),
  try_multiply: attempt('*'),
  try_divide: attempt('/'),
  try_mod: attempt('%'),
  TryEval: internal(
    scalar('any', FIRST, {
      shown: 'tryeval',
      nullable: true,
      valueWithNulls: (a) => nullOnError(() => a.value(0)),
    }),
  ),

  boolean: cast(BOOLEAN),
  tinyint: cast(BYTE),
  smallint: cast(SHORT),
  int: cast(INT),
  bigint: cast(LONG),
  float: cast(FLOAT),
  double: cast(DOUBLE),
  decimal: cast(decimalType(10, 0)),
  string: cast(STRING),
  binary: cast(BINARY),
  date: cast(DATE),
  timestamp: cast(TIMESTAMP),
  cast: dispatch('any...', (args) => {
    throw wrongCount('cast', 'the form CAST(value AS type)', args.length);
  }),
});
