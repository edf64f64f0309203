import { explicitCast } from '../../functions/core/cast.js';
import { resolveExtract } from '../../functions/core/extract.js';
import { resolveBinary, resolveCase, resolveIn, resolveUnary } from '../../functions/core/operators.js';
import { resolveTypedText } from '../../functions/core/typed-text.js';
import { resolveLike, resolveQuantifiedLike } from '../../functions/like.js';
import { callFunction } from '../../functions/registry.js';
import { isNotNull, isNull, newAlias, stringLiteral } from '../../ir/build.js';
import type { Expression } from '../../ir/expression.js';
import { mapExpressionChildren } from '../../ir/expression-tree.js';
import { tagged } from '../../ir/tags.js';
import { at } from '../../support/collections.js';
import { atSpan, SqlError } from '../../support/errors.js';
import { branchesOf } from '../../syntax/case.js';
import type { Binary, BinaryOperator, Expr, Like, PathExtract, Row } from '../../syntax/expression.js';
import type { Environment } from '../environment.js';
import { resolveList } from './arguments.js';
import { resolveCall } from './call.js';
import { markCharCast, padOperands } from './char-padding.js';
import { resolveColumn } from './column.js';
import { withoutAliases } from './naming.js';
import { resolveAroundStandIns, resolveParameter } from './parameters.js';
import type { Scope } from './scope.js';
import { resolveInQuery, resolveQueryExpression } from './subquery.js';
import { asMention } from './variant-path.js';

const COMPARISONS: ReadonlySet<BinaryOperator> = new Set(['=', '<=>', '<', '<=', '>', '>=']);

/** Applies an operator to resolved operands. */
export function applyBinary(
  operator: BinaryOperator,
  left: Expression,
  right: Expression,
  env: Environment,
): Expression {
  if (operator === '||') return callFunction('concat', [left, right], env.context);
  if (!COMPARISONS.has(operator)) return resolveBinary(operator, left, right, env.context);
  const padded = padOperands([left, right], env);
  return resolveBinary(operator, at(padded, 0), at(padded, 1), env.context);
}

function binary({ operator, left, right }: Binary, scope: Scope): Expression {
  return applyBinary(operator, resolveWithAliases(left, scope), resolveWithAliases(right, scope), scope.env);
}

function like({ operator, value, patterns, escape: escapeCharacter, quantifier }: Like, scope: Scope): Expression {
  const [text, resolved] = [resolveWithAliases(value, scope), patterns.map((e) => resolveWithAliases(e, scope))];
  return quantifier
    ? resolveQuantifiedLike(operator, quantifier, text, resolved, scope.env.context)
    : resolveLike(operator, text, at(resolved, 0), escapeCharacter, scope.env.context);
}

function row({ items, keyword }: Row, scope: Scope): Expression {
  const struct = callFunction('struct', resolveList(items, scope, resolveWithAliases), scope.env.context);
  return struct.kind === 'Call' && !keyword ? { ...struct, spelling: undefined } : struct;
}

/** The last field of a path such as `$.a['b c'][0]`. */
const LAST_FIELD = /(?:\.([^.[]+)|\[['"]([^'"]*)['"]\])(?:\[\d+\])*$/;

function pathExtract({ child, path }: PathExtract, scope: Scope): Expression {
  const { context } = scope.env;
  const value = callFunction('PathExtract', [resolveWithAliases(child, scope), stringLiteral(path)], context);
  const [, plain, quoted] = LAST_FIELD.exec(path) ?? [];
  const name = plain ?? quoted;
  return name === undefined ? value : newAlias(asMention(value, name, scope.env), name, context);
}

function resolveNode(e: Expr, scope: Scope): Expression {
  const { env } = scope;
  const { context } = env;
  const resolve = (child: Expr): Expression => resolveWithAliases(child, scope);
  switch (e.kind) {
    case 'Constant':
      return { kind: 'Literal', value: e.value, type: e.type, tags: { span: e.span } };
    case 'TypedText':
      return tagged(resolveTypedText(e.type, e.text, context), { span: e.span });
    case 'Column':
      return resolveColumn(e, scope);
    case 'Parameter':
      return resolveParameter(e, scope, resolveNode);
    case 'Aliased':
      if (e.names.length === 1) return newAlias(resolve(e.child), at(e.names, 0), context);
      throw new SqlError('MULTI_ALIAS_WITHOUT_GENERATOR', 'Only a generator such as explode() takes a list of names.');
    case 'Unary':
      return resolveUnary(e.operator, resolve(e.child), context);
    case 'Binary':
      return binary(e, scope);
    case 'NullTest':
      return (e.negated ? isNotNull : isNull)(resolve(e.child));
    case 'InList': {
      const operands = padOperands([resolve(e.value), ...resolveList(e.list, scope, resolveWithAliases)], env);
      const test = resolveIn(at(operands, 0), operands.slice(1), context);
      return mapExpressionChildren(test, (operand) => markCharCast(operand, env));
    }
    case 'Like':
      return like(e, scope);
    case 'Case': {
      const branches = branchesOf(e).map(({ condition, value }) => ({
        condition: resolve(condition),
        value: resolve(value),
      }));
      return resolveCase(branches, e.otherwise && resolve(e.otherwise), context);
    }
    case 'CastTo':
      return markCharCast(explicitCast(resolve(e.child), e.type, e.isTry, context), env);
    case 'Extract':
      return resolveExtract(resolve(e.child), resolve(e.key), context);
    case 'PathExtract':
      return pathExtract(e, scope);
    case 'Row':
      return row(e, scope);
    case 'FunctionCall':
      return resolveCall(e, scope, resolveWithAliases);
    case 'ScalarQuery':
    case 'ExistsQuery':
      return resolveQueryExpression(e, scope);
    case 'InQuery':
      return resolveInQuery(e, e.values.map(resolve), scope);
    case 'Star':
      throw new SqlError('INVALID_USAGE_OF_STAR_OR_REGEX', 'A star cannot stand here; list the columns.');
    case 'LambdaExpr': {
      const message = 'A lambda belongs in a call of a function such as transform() or filter().';
      throw new SqlError('INVALID_LAMBDA_FUNCTION_CALL.NON_HIGHER_ORDER_FUNCTION', message);
    }
    case 'NamedArgument':
      throw new SqlError('NAMED_PARAMETERS_NOT_SUPPORTED', 'This function takes no named arguments.');
    case 'TableExpr': {
      const message = 'Only a table function that is declared to take one accepts a TABLE argument.';
      throw new SqlError('UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.UNSUPPORTED_TABLE_ARGUMENT', message);
    }
  }
}

const TESTS: ReadonlySet<Expression['kind']> = new Set(['Comparison', 'In', 'IsNull', 'IsNotNull', 'Not']);

function withSyntax(e: Expression, written: Expr): Expression {
  const isTest = e.kind === 'Or' ? written.kind === 'Binary' : written.kind === 'Like' || TESTS.has(e.kind);
  // A column may stand for a test that is written elsewhere.
  return isTest && written.kind !== 'Column' ? tagged(e, { written }) : e;
}

/** Keeps inner aliases, as in `struct(a AS b)`, which show in the name of an unnamed column. */
export function resolveWithAliases(e: Expr, scope: Scope): Expression {
  return scope.intercept?.(e) ?? atSpan(e.span, () => withSyntax(resolveAroundStandIns(e, scope, resolveNode), e));
}

export function resolveExpression(e: Expr, scope: Scope): Expression {
  return withoutAliases(resolveWithAliases(e, scope));
}
