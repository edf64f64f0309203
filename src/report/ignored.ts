// The findings that a comment in the SQL accepts.
import { type IgnoreComment, ignoreCommentsIn } from '../parser/ignore-comments.js';
import { focusOf, type Span } from '../support/source.js';
import { didYouMean } from '../support/suggest.js';
import { memoize } from '../tree/memo.js';
import { placeAt, placeText } from './place.js';
import { FINDING_RULES, type FindingRule } from './result.js';

const commentsIn = memoize(ignoreCommentsIn);

function commentsOn(span: Span): IgnoreComment[] {
  const { source, start } = focusOf(span);
  return commentsIn(source).filter(({ covers }) => covers.start <= start && start < covers.end);
}

const accepts = (rule: FindingRule, { names }: IgnoreComment): boolean => names.includes(rule) || names.includes('all');

/** Whether a comment accepts the rule at any of a finding's places, or in the whole statement. */
export function isIgnored(rule: FindingRule, statement: Span, ...places: Span[]): boolean {
  const whole = commentsOn(statement).filter(({ covers }) => covers.end >= statement.end);
  return [...whole, ...places.flatMap(commentsOn)].some((comment) => accepts(rule, comment));
}

/** What is wrong with the comments on and inside a statement, or the definition of a view. */
export function ignoreFaults({ source, start, end }: Span): string[] {
  const known: readonly string[] = [...FINDING_RULES, 'all'];
  return commentsIn(source)
    .filter(({ covers }) => covers.start < end && start < covers.end)
    .flatMap(({ span, names }) => {
      const comment = `The ignore comment at ${placeText(placeAt(span))}`;
      const choices = ` The findings are: ${FINDING_RULES.join(', ')}.`;
      if (names.length === 0) return `${comment} names no finding, and so ignores none.${choices}`;
      return names
        .filter((name) => !known.includes(name))
        .map((name) => `${comment} names '${name}', which is no finding.${didYouMean(name, known) || choices}`);
    });
}
