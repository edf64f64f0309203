import { at } from '../../support/collections.js';
import type { Span } from '../../support/source.js';
import type { BinaryOperator, Expr, Unary } from '../../syntax/expression.js';
import { type ExprStep, stack, through } from './steps.js';

interface Infix {
  readonly operator: BinaryOperator;
  /** Higher binds tighter. */
  readonly rank: number;
  readonly negated?: boolean;
}

const RANKS: readonly (readonly BinaryOperator[])[] = [
  ['=', '<=>', '<', '<=', '>', '>='],
  ['|'],
  ['^'],
  ['&'],
  ['<<', '>>', '>>>'],
  ['+', '-', '||'],
  ['*', '/', '%', 'div'],
];

const INFIXES = new Map<string, Infix>([
  ...RANKS.flatMap((operators, rank) =>
    operators.map((operator) => [operator.toUpperCase(), { operator, rank }] as const),
  ),
  ['==', { operator: '=', rank: 0 }],
  ['!=', { operator: '=', rank: 0, negated: true }],
  ['<>', { operator: '=', rank: 0, negated: true }],
  ['!<', { operator: '>=', rank: 0 }],
  ['!>', { operator: '<=', rank: 0 }],
]);

export function infixFor(code: string): Infix | undefined {
  return INFIXES.get(code);
}

export function binary(operator: BinaryOperator, left: Expr, right: Expr): Expr {
  return { kind: 'Binary', operator, left, right, span: through(left.span, right.span) };
}

export function negate(child: Expr): Expr {
  return { kind: 'Unary', operator: 'not', child, span: child.span };
}

export function prefix(operator: Unary['operator'], span: Span): ExprStep {
  return (child) => ({ kind: 'Unary', operator, child, span: through(span, child.span) });
}

export function prefixed(prefixes: readonly ExprStep[], operand: Expr): Expr {
  return prefixes.length === 0 ? operand : stack(operand, prefixes.toReversed());
}

/** Groups a flat run of operands by precedence, from the left. */
export function operations(head: Expr, tail: readonly (readonly [Infix, Expr])[]): Expr {
  let next = 0;
  const climb = (first: Expr, lowest: number): Expr => {
    let left = first;
    for (let link = tail[next]; link && link[0].rank >= lowest; link = tail[next]) {
      const [{ operator, rank, negated }, operand] = link;
      next++;
      const result = binary(operator, left, climb(operand, rank + 1));
      left = negated ? negate(result) : result;
    }
    return left;
  };
  return climb(head, 0);
}

/** Spark nests a chain as a balanced tree, with the larger half on the left, and plans print that nesting. */
function balanced(operator: 'and' | 'or', operands: readonly Expr[], low = 0, high = operands.length - 1): Expr {
  if (low === high) return at(operands, low);
  const middle = (low + high) >> 1;
  return binary(operator, balanced(operator, operands, low, middle), balanced(operator, operands, middle + 1, high));
}

export function logical(head: Expr, tail: readonly (readonly ['AND ' | 'OR ', Expr])[]): Expr {
  if (tail.length === 0) return head;
  const disjuncts = [[head]];
  for (const [word, operand] of tail) {
    if (word === 'OR ') disjuncts.push([operand]);
    else at(disjuncts, -1).push(operand);
  }
  return balanced(
    'or',
    disjuncts.map((conjuncts) => balanced('and', conjuncts)),
  );
}
