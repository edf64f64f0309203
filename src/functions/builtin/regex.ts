import { intLiteral, literal } from '../../ir/build.js';
import type { Call } from '../../ir/expression.js';
import type { Printer } from '../../ir/function-def.js';
import { SqlError } from '../../support/errors.js';
import { arrayType, BOOLEAN, INT, mapType, STRING } from '../../types/data-type.js';
import type { Value } from '../../types/value.js';
import { EvaluationLimit, guardSize } from '../core/budget.js';
import type { CallValues } from '../table/call-values.js';
import { atLeast } from '../table/checks.js';
import { matchesPattern, splitsText } from '../table/collation-checks.js';
import { FIRST, type FunctionTable, replaced, scalar } from '../table/row.js';
import { fill } from '../table/template.js';
import { javaMatches, javaSplit } from './java-regex.js';
import { buildMap } from './maps.js';
import { occurrences, splitAt } from './text-search.js';

/** The only collation that patterns take is UTF8_LCASE. */
const patternOf = (a: CallValues): string =>
  a.collation ? `(?i)${a.text(1)}`.replace(/^\(\?i\)\(\?i?(?=[ms]*\))/, '(?i') : a.text(1);

const matchesOf = (a: CallValues): RegExpExecArray[] => javaMatches(a.text(0), patternOf(a), a.evaluator.context);

function group(match: RegExpExecArray, index: number): string {
  if (index >= 0 && index < match.length) return match[index] ?? '';
  throw new SqlError('INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX', `The pattern has no group ${index}.`);
}

/** Fills in `$1` and `${name}`; a backslash makes the next character plain. */
function expand(replacement: string, match: RegExpExecArray): string {
  return replacement.replace(
    /\\(.)|\$(\d+)|\$\{(\w+)\}|[$\\]/gs,
    (_, plain?: string, digits?: string, name?: string) => {
      if (plain !== undefined) return plain;
      if (name !== undefined && match.groups && name in match.groups) return match.groups[name] ?? '';
      if (digits === undefined || Number(digits[0]) >= match.length) {
        throw new SqlError('INVALID_REGEXP_REPLACE', `The replacement '${replacement}' refers to no group.`);
      }
      const used = Number(digits) < match.length ? digits : digits.charAt(0);
      return group(match, Number(used)) + digits.slice(used.length);
    },
  );
}

function replaceAll(a: CallValues): Value {
  const [text, from] = [a.text(0), a.number(3) - 1];
  if (from > 0 && from >= text.length) return text;
  const rest = text.slice(from);
  let [result, done] = [text.slice(0, from), 0];
  for (const match of javaMatches(rest, patternOf(a), a.evaluator.context)) {
    guardSize(result.length + a.text(2).length * (1 + match[0].length));
    result += rest.slice(done, match.index) + expand(a.text(2), match);
    done = match.index + match[0].length;
  }
  return result + rest.slice(done);
}

function split(a: CallValues): Value {
  const [text, pattern, limit] = [a.text(0), a.text(1), a.number(2)];
  if (pattern !== '' || text === '') return javaSplit(text, patternOf(a), limit, a.evaluator.context);
  const characters = [...text];
  if (limit <= 0 || limit >= characters.length) return characters;
  return [...characters.slice(0, limit - 1), characters.slice(limit - 1).join('')];
}

function splitToMap(a: CallValues): Value {
  // Each entry is matched on its own.
  guardSize(a.text(0).length * 20);
  const { collation, evaluator } = a;
  const pair = (entry: string): string[] => {
    if (!collation) return javaSplit(entry, a.text(2), 2, evaluator.context);
    const [found] = occurrences(entry, a.text(2), collation);
    return found ? [entry.slice(0, found[0]), entry.slice(found[1])] : [entry];
  };
  if (collation && ![1, 2].every((index) => /^[^\\[\](){}.*+?^$|]+$/.test(a.text(index))))
    throw new EvaluationLimit(`it splits at a pattern under ${collation}`);
  const entries = (
    collation ? splitAt(a.text(0), a.text(1), collation) : javaSplit(a.text(0), a.text(1), -1, evaluator.context)
  ).map(pair);
  return buildMap(
    entries.map(([key = null, value = null]) => [key, value]),
    a,
  );
}

export const regexTable = (): FunctionTable => ({
  rlike: scalar('string, pattern', BOOLEAN, {
    aliases: ['regexp', 'regexp_like'],
    prepare: matchesPattern,
    plan: 'RLIKE($*)',
    sql: (call: Call, printer: Printer) => fill(`${(call.spelling ?? 'rlike').toUpperCase()}($*)`, call, printer),
    value: (a) => matchesOf(a).length > 0,
  }),
  regexp_extract: scalar('string, pattern, int?', FIRST, {
    prepare: matchesPattern,
    defaults: [1],
    value(a) {
      const [match] = matchesOf(a);
      return match ? group(match, a.number(2)) : '';
    },
  }),
  regexp_extract_all: scalar('string, pattern, int?', (args) => arrayType(FIRST(args)), {
    prepare: matchesPattern,
    defaults: [1],
    value: (a) => matchesOf(a).map((match) => group(match, a.number(2))),
  }),
  regexp_instr: scalar('string, pattern, int?', INT, {
    defaults: [0],
    prepare: matchesPattern,
    value: (a) => (matchesOf(a)[0]?.index ?? -1) + 1,
  }),
  regexp_count: replaced('string, pattern', (args, scope) =>
    scope.call('array_size', scope.call('regexp_extract_all', ...args, intLiteral(0))),
  ),
  regexp_substr: replaced('string, pattern', (args, scope) =>
    scope.call('nullif', scope.call('regexp_extract', ...args, intLiteral(0)), literal('', FIRST(args))),
  ),
  regexp_replace: scalar('string, string, string, const int?', FIRST, {
    defaults: [1],
    prepare: (args, scope) => atLeast(1, 3)(matchesPattern(args, scope), scope),
    value: replaceAll,
  }),
  split: scalar('string, pattern, int?', (args) => arrayType(FIRST(args), false), {
    defaults: [-1],
    prepare: matchesPattern,
    value: split,
  }),
  str_to_map: scalar('string, string?, string?', mapType(STRING, STRING), {
    exact: true,
    defaults: [',', ':'],
    prepare: splitsText,
    value: splitToMap,
  }),
});
