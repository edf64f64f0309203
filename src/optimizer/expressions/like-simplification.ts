// Replaces LIKE by a cheaper test, where the pattern has no `_` and no escape character.
//
//   Before                     After
//   s LIKE 'ab'                s = 'ab'
//   s LIKE 'ab%'               StartsWith(s, 'ab')
//   s LIKE '%ab'               EndsWith(s, 'ab')
//   s LIKE '%ab%'              Contains(s, 'ab')
//   s LIKE 'a%b'               length(s) >= 2 AND StartsWith(s, 'a') AND EndsWith(s, 'b')
//   s LIKE ANY ('a%', 'b_')    StartsWith(s, 'a') OR s LIKE ANY ('b_')

import { DEFAULT_ESCAPE } from '../../functions/builtin/like-patterns.js';
import { isUnknown, unknown } from '../../functions/core/unknown.js';
import { lengthOf, stringTest } from '../../functions/known.js';
import { asMultiLike, type MultiLike, multiLike } from '../../functions/like.js';
import { and, compare, intLiteral, literal, not, or } from '../../ir/build.js';
import { type Expression, isCall } from '../../ir/expression.js';
import { balanced } from '../../ir/predicates.js';
import { typeOf } from '../../ir/schema.js';
import { at } from '../../support/collections.js';
import { expressionRule } from '../rule.js';
import { isCheap } from '../shared/inlining.js';

const VARIABLE = /\$(?:\{[^}]*\}|\w+)/g;

function withoutPattern(value: Expression, pattern: string, escapeCharacter: string): Expression | undefined {
  if (pattern.includes(escapeCharacter) || pattern.includes('_')) return undefined;
  const text = (part: string): Expression => literal(part, typeOf(value));
  const [first = '', second, third, ...more] = pattern.split(/%+/);
  if (second === undefined) return compare('=', value, text(first));
  if (third !== undefined) {
    return first === '' && third === '' && more.length === 0 ? stringTest('Contains', value, text(second)) : undefined;
  }
  const [starts, ends] = [stringTest('StartsWith', value, text(first)), stringTest('EndsWith', value, text(second))];
  if (first === '') return second === '' ? undefined : ends;
  if (second === '') return starts;
  // Prefix and suffix must not overlap.
  return and(compare('>=', lengthOf(value), intLiteral([...first, ...second].length)), and(starts, ends));
}

/** A pattern such as `${prefix}%`, whose variables are taken to hold no wildcards. */
function withoutOpenPattern(value: Expression, pattern: string, escapeCharacter: string): Expression | undefined {
  const plain = pattern.replace(VARIABLE, '');
  // One that is all variable has its wildcards there.
  if (!plain.includes('%') || plain.includes('_')) return undefined;
  const test = withoutPattern(value, pattern.replaceAll('_', '\0'), escapeCharacter);
  if (test?.kind !== 'Call') return undefined;
  const part = at(test.args, 1);
  const text = part.kind === 'Literal' ? `${part.value}`.replaceAll('\0', '_') : '';
  return { ...test, args: [value, unknown(text, literal(text, typeOf(value)))] };
}

function splitPatterns(like: MultiLike): Expression | undefined {
  const tests = like.patterns.map((pattern) =>
    pattern === null ? undefined : withoutPattern(like.value, pattern, DEFAULT_ESCAPE),
  );
  const simple = tests.filter((test) => test !== undefined);
  if (simple.length === 0) return undefined;
  const combine = like.kind === 'all' ? and : or;
  const combined = balanced(like.negated ? simple.map(not) : simple, combine);
  const patterns = like.patterns.filter((_, index) => tests[index] === undefined);
  return patterns.length > 0 ? combine(combined, multiLike({ ...like, patterns })) : combined;
}

export const likeSimplification = expressionRule({
  name: 'LikeSimplification',
  order: 'topDown',
  needs: ['Like'],
  rewrite(e, { spark }) {
    const multi = asMultiLike(e);
    if (multi) return (isCheap(multi.value) ? splitPatterns(multi) : undefined) ?? e;
    if (!isCall(e, 'like')) return e;
    const pattern = at(e.args, 1);
    const [written, simplify] = isUnknown(pattern) ? [pattern.sample, withoutOpenPattern] : [pattern, withoutPattern];
    if (written.kind !== 'Literal' || typeof written.value !== 'string') return e;
    if (written.value.includes('%%') && spark.has('keepsRepeatedWildcards')) return e;
    return simplify(at(e.args, 0), written.value, `${e.options?.escape ?? DEFAULT_ESCAPE}`) ?? e;
  },
});
