// Under Hive's convention, a quoted name in a select list is a regular expression that picks columns.
import { javaMatches } from '../../functions/builtin/java-regex.js';
import { EvaluationLimit } from '../../functions/core/budget.js';
import type { Attribute } from '../../ir/expression.js';
import { at } from '../../support/collections.js';
import { unsupported } from '../../support/errors.js';
import { QUOTED_REGEX_COLUMN_NAMES } from '../../support/settings/analysis.js';
import { CASE_SENSITIVE } from '../../support/settings/general.js';
import { spanText } from '../../support/source.js';
import type { Expr } from '../../syntax/expression.js';
import type { Scope } from './scope.js';

/** `(a|b)?+.+` means all but a and b. JavaScript has no `?+`, but a lookahead does not backtrack either. */
function withoutPossessive(pattern: string): string {
  return pattern.replace(/^(\([^()]*\)\?)\+/, (_, group) => `(?=(?<taken>${group}))\\k<taken>`);
}

/** The columns that `e` picks, if it is such a pattern. A plain word stays a name. */
export function columnsMatching(e: Expr, { columns, env }: Scope): readonly Attribute[] | undefined {
  const { settings } = env.context;
  if (e.kind !== 'Column' || !settings.get(QUOTED_REGEX_COLUMN_NAMES) || !spanText(e.span).endsWith('`'))
    return undefined;
  const written = at(e.name, -1);
  if (/^\w+$/.test(written)) return undefined;
  const pattern = `${settings.get(CASE_SENSITIVE) ? '' : '(?i)'}\\A(?:${withoutPossessive(written)})\\z`;
  const candidates = e.name.length > 1 ? columns.qualifiedBy(e.name.slice(0, -1)) : columns.output;
  try {
    return candidates.filter(({ name }) => javaMatches(name, pattern, env.context).length > 0);
  } catch (error) {
    throw error instanceof EvaluationLimit ? unsupported(`the column pattern \`${written}\``, e.span) : error;
  }
}
