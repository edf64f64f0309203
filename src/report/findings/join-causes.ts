// Why a join has no keys to shuffle by, and what to write so that it has.
import { conjuncts, disjuncts } from '../../ir/build.js';
import { semanticEquals } from '../../ir/canonical.js';
import { type Expression, isCall } from '../../ir/expression.js';
import type { Join, LogicalPlan } from '../../ir/plan.js';
import { referencesOf } from '../../ir/properties.js';
import { outputSet } from '../../ir/schema.js';
import { hashJoinKeys } from '../../optimizer/shared/join-selection.js';
import { spanText } from '../../support/source.js';
import type { Binary, Expr } from '../../syntax/expression.js';
import type { Remark } from './check.js';
import { quoted } from './wording.js';

export function operandsOf(e: Expr, operator: Binary['operator']): Expr[] {
  return e.kind === 'Binary' && e.operator === operator
    ? [e.left, e.right].flatMap((side) => operandsOf(side, operator))
    : [e];
}

/** `a = b OR isnull(a = b)`, which is what NOT IN becomes. */
export const isNotIn = (e: Expression): boolean =>
  e.kind === 'Or' && e.right.kind === 'IsNull' && semanticEquals(e.left, e.right.child);

/** For `a = b OR (a IS NULL AND b IS NULL)`, the one comparison that says the same. */
function nullSafeForm([equality, nulls, ...more]: readonly Expr[]): string | undefined {
  if (equality?.kind !== 'Binary' || equality.operator !== '=' || !nulls || more.length > 0) return undefined;
  const sides = [equality.left, equality.right].map(({ span }) => quoted(span));
  const tested = operandsOf(nulls, 'and').map((e) => e.kind === 'NullTest' && !e.negated && quoted(e.child.span));
  return tested.length === 2 && sides.every((side) => side && tested.includes(side)) ? sides.join(' <=> ') : undefined;
}

const MOST_QUOTED = 3;

const IN_MERGE =
  "In USING, find the target's key for each source row, by a UNION of a join for each branch. Then match on that key";

function splitText(branches: readonly Expr[], { joinType, span }: Join): string {
  if (span && /^MERGE\s+(INTO|WITH)\b/i.test(spanText(span))) return IN_MERGE;
  const texts = branches.flatMap(({ span }) => quoted(span) ?? []);
  const isQuoted = texts.length === branches.length && texts.length > 0 && texts.length <= MOST_QUOTED;
  const each = isQuoted ? texts.map((text) => `\`${text}\``).join(', then ') : 'one of its branches';
  if (joinType === 'LeftAnti') return `Write a NOT EXISTS for each branch and AND them. In place of the OR put ${each}`;
  if (joinType === 'LeftSemi' || joinType === 'Existence')
    return `Write an EXISTS for each branch and OR them. In place of the OR put ${each}`;
  const exclusive = texts.map((text, index) =>
    index === 0
      ? text
      : [`(${text})`, ...texts.slice(0, index).map((before) => `(${before}) IS NOT TRUE`)].join(' AND '),
  );
  const parts = isQuoted
    ? exclusive.map((text) => `\`${text}\``).join(', then ')
    : 'one branch, and `(earlier branch) IS NOT TRUE` for each before it';
  const unmatched = joinType.endsWith('Outer') ? '. Add the unmatched rows with a NOT EXISTS for each branch' : '';
  return `Write an inner join for each branch and UNION ALL them. In place of the OR put ${parts}${unmatched}`;
}

const testsIn = (e: Expression): Expression[] =>
  e.kind === 'And' || e.kind === 'Or' ? [e.left, e.right].flatMap(testsIn) : [e];

/** The tests in a join's condition that read both of its sides. */
export function linksOf({ condition, left, right }: Join): Expression[] {
  const reads = (e: Expression, side: LogicalPlan): boolean => referencesOf(e).intersects(outputSet(side));
  return (condition ? testsIn(condition) : []).filter((e) => reads(e, left) && reads(e, right));
}

const isRange = (e: Expression): boolean => e.kind === 'Comparison' && /^[<>]=?$/.test(e.operator);

/** The message is a clause that goes before "so Spark compares …". */
export function causeOf(join: Join): Remark {
  const parts = conjuncts(join.condition);
  if (hashJoinKeys(join) && Object.values(join.hint ?? {}).includes('shuffle_replicate_nl'))
    return { message: 'the join has a SHUFFLE_REPLICATE_NL hint', remedy: 'Remove the hint' };
  const links = linksOf(join);
  if (links.length === 0)
    return {
      message: 'no condition links the two sides of the join',
      remedy:
        join.joinType === 'Cross'
          ? 'Add the equality that links them, or filter or aggregate one side first'
          : 'Add the equality that links them, or write CROSS JOIN if every pair is meant',
    };
  if (parts.some(isNotIn))
    return {
      message: 'NOT IN over a nullable column must also match nulls',
      remedy:
        'Write NOT EXISTS with the equalities inside it, which gives the same rows unless those columns hold nulls',
    };
  const either = parts.find(
    (e) => e.kind === 'Or' && disjuncts(e).some((condition) => hashJoinKeys({ ...join, condition })),
  );
  if (either) {
    const written = either.tags?.written;
    const branches = written ? operandsOf(written, 'or') : [];
    const nullSafe = nullSafeForm(branches);
    return {
      message: 'the equalities of the join are under an OR',
      remedy: nullSafe ? `In place of the OR write \`${nullSafe}\`` : splitText(branches, join),
    };
  }
  if (parts.some((e) => isCall(e, 'array_contains')))
    return {
      message: 'the join matches by array_contains(), not by an equality',
      remedy: 'Explode array_distinct() of the array in a subquery, and join on its elements',
    };
  return links.some(isRange)
    ? {
        message: 'the join has a range but no equality',
        remedy:
          'Add an equality: a key that both sides share, or a bucket such as the day or month, with a row for each bucket of a range',
      }
    : {
        message: 'the condition of the join has no equality between its sides',
        remedy: 'Add one, on a key that each side can compute by itself',
      };
}
