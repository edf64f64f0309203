// Finding one string in another, with no regular expressions.

import { distance } from 'fastest-levenshtein';
import { stringLiteral } from '../../ir/build.js';
import type { Call, CallOptions } from '../../ir/expression.js';
import type { Printer } from '../../ir/function-def.js';
import { isNullable } from '../../ir/schema.js';
import { at } from '../../support/collections.js';
import { SqlError } from '../../support/errors.js';
import { compareStrings } from '../../types/collation.js';
import { BOOLEAN, INT } from '../../types/data-type.js';
import type { Value } from '../../types/value.js';
import { guardSize } from '../core/budget.js';
import type { CallValues } from '../table/call-values.js';
import { allOfKind } from '../table/checks.js';
import { matchesPattern, needsCollation, searchesText } from '../table/collation-checks.js';
import { staticInvoke } from '../table/invoke.js';
import {
  type Args,
  type CallScope,
  dispatch,
  FIRST,
  type FunctionTable,
  internal,
  replaced,
  type ScalarRow,
  type ScalarTraits,
  scalar,
} from '../table/row.js';
import { fill, optionalLast } from '../table/template.js';
import { DEFAULT_ESCAPE, matchesLike, patternsOf } from './like-patterns.js';
import { occurrences, type Range, significant } from './text-search.js';

/** One SQL name, with a function for strings and another for binaries. */
function containment(
  method: 'contains' | 'startsWith' | 'endsWith',
  isPlaced: (found: Range, whole: string) => boolean,
): FunctionTable {
  const [name, forStrings] = [method.toLowerCase(), method.charAt(0).toUpperCase() + method.slice(1)];
  const value = (a: CallValues): boolean => {
    if (!a.collation)
      return Buffer.from(a.bytes(0))
        .toString('latin1')
        [method === 'contains' ? 'includes' : method](Buffer.from(a.bytes(1)).toString('latin1'));
    const [whole, part] = [significant(a.text(0), a.collation), significant(a.text(1), a.collation)];
    return part === '' || occurrences(whole, part, a.collation).some((found) => isPlaced(found, whole));
  };
  return {
    [name]: dispatch('any, any', (args, scope) =>
      scope.call(allOfKind(args, 'binary') ? `Binary${forStrings}` : forStrings, ...args),
    ),
    [forStrings]: internal(scalar('string, string', BOOLEAN, { prepare: searchesText, sql: `${name}($*)`, value })),
    [`Binary${forStrings}`]: internal(
      staticInvoke('binary, binary', BOOLEAN, `ByteArrayMethods.${method}`, {
        shown: name,
        plan: `${name}(${name}, $*)`,
        value,
      }),
    ),
  };
}

function escapeOption(_: Args, { invocation }: CallScope): CallOptions {
  const given = invocation.args[2];
  if (!given) return { escape: DEFAULT_ESCAPE };
  if (given.kind === 'Literal' && typeof given.value === 'string' && given.value.length === 1) {
    return { escape: given.value };
  }
  throw new SqlError('INVALID_ESCAPE_CHAR', 'The escape of LIKE must be a literal of one character.');
}

const ESCAPED: ScalarTraits = {
  prepare: (args, scope) => matchesPattern(args.slice(0, 2), scope),
  options: escapeOption,
};

const likeText = (call: Call, printer: Printer): string =>
  fill(`$0 LIKE $1${call.options?.escape === DEFAULT_ESCAPE ? '' : " ESCAPE '$escape'"}`, call, printer);

function isLike(a: CallValues, pattern: string, escapeCharacter?: string): boolean {
  const [text, fold] = [a.text(0), (part: string): string => (a.collation ? part.toLowerCase() : part)];
  guardSize(Math.floor((text.length * pattern.length) / 16));
  return matchesLike(fold(text), fold(pattern), escapeCharacter && fold(escapeCharacter));
}

/** `deciding` is the result of a single match that settles the whole. */
function quantified(shown: string, deciding: boolean, negated: boolean): ScalarRow {
  return scalar('string', BOOLEAN, {
    plan: (call, printer) =>
      `${shown}(${[printer.print(at(call.args, 0)), ...patternsOf(call).map(String)].join(', ')})`,
    sql: `${shown}($0)`,
    nullable: true,
    value(a) {
      const results = patternsOf(a.call).map((pattern) => (pattern === null ? null : isLike(a, pattern) !== negated));
      return results.includes(deciding) ? deciding : results.includes(null) ? null : !deciding;
    },
  });
}

/** The position of `part`, counted in characters from 1, at or after `from`; 0 if it is not there. */
function positionOf(written: string, text: string, from: number, { collation }: CallValues): number {
  const part = significant(written, collation);
  if (from < 1) return 0;
  if (part === '') return 1;
  const skipped = [...text].slice(0, from - 1).join('').length;
  const [index = -1] = occurrences(text, part, collation).find(([start]) => start >= skipped) ?? [];
  return index < 0 ? 0 : [...text.slice(0, index)].length + 1;
}

function editDistance(a: CallValues): Value {
  guardSize(Math.floor((a.text(0).length * a.text(1).length) / 32));
  // The library counts UTF-16 units, so each character is first given a unit of its own.
  const units = new Map([...new Set(a.text(0) + a.text(1))].map((c, index) => [c, String.fromCharCode(index)]));
  const narrow = (text: string): string => Array.from(text, (character) => units.get(character)).join('');
  const edits = distance(narrow(a.text(0)), narrow(a.text(1)));
  return a.count > 2 && edits > a.number(2) ? -1 : edits;
}

/** The digit of each letter from A to Z. A vowel, 0, parts equal digits; H and W, 7, do not. */
const SOUNDEX_DIGITS = '01230127022455012623017202';

function soundex(text: string): string {
  if (!/^[a-z]/i.test(text)) return text;
  const digits = Array.from(text.toUpperCase(), (letter) => SOUNDEX_DIGITS[letter.charCodeAt(0) - 65] ?? '0');
  const runs = `${digits[0]}${digits.slice(1).join('').replaceAll('7', '')}`.replace(/(.)\1+/g, '$1');
  return `${text.charAt(0).toUpperCase()}${runs.slice(1).replaceAll('0', '')}000`.slice(0, 4);
}

export const searchTable = (): FunctionTable => ({
  ...containment('contains', () => true),
  ...containment('startsWith', ([start]) => start === 0),
  ...containment('endsWith', ([, end], whole) => end === whole.length),
  like: scalar('string, pattern, any?', BOOLEAN, {
    ...ESCAPED,
    plan: likeText,
    sql: (call, printer) =>
      printer.spark.has('printsFewerOptions') ? fill('$0 LIKE $1', call, printer) : likeText(call, printer),
    value: (a) => isLike(a, a.text(1), `${a.call.options?.escape}`),
  }),
  ilike: replaced(
    'string, pattern, any?',
    (args, scope, call) =>
      scope.call('like', ...args.map((arg) => scope.call('lower', arg)), stringLiteral(`${call.options?.escape}`)),
    { ...ESCAPED, extra: '$escape' },
  ),
  LikeAll: internal(quantified('likeall', false, false)),
  NotLikeAll: internal(quantified('notlikeall', false, true)),
  LikeAny: internal(quantified('likeany', true, false)),
  NotLikeAny: internal(quantified('notlikeany', true, true)),

  instr: scalar('string, string', INT, { prepare: searchesText, value: (a) => positionOf(a.text(1), a.text(0), 1, a) }),
  locate: scalar('string, string, int?', INT, {
    aliases: ['position'],
    prepare: searchesText,
    defaults: [1],
    nullable: ({ args }) => args.slice(0, 2).some(isNullable),
    nullTolerant: true,
    valueWithNulls: (a) =>
      a.value(2) === null ? 0 : a.hasNull() ? null : positionOf(a.text(0), a.text(1), a.number(2), a),
  }),
  find_in_set: scalar('string, string', INT, {
    prepare: needsCollation,
    value: (a) =>
      a
        .text(1)
        .split(',')
        .findIndex((item) => compareStrings(item, a.text(0), a.collation) === 0) + 1,
  }),
  levenshtein: scalar('string, string, int?', INT, { plan: optionalLast(2), value: editDistance }),
  soundex: scalar('string', FIRST, { exact: true, value: (a) => soundex(a.text(0)) }),
});
