import { compare, ifElse, intLiteral, isNull, literal, nullLiteral } from '../../ir/build.js';
import type { Call, Expression } from '../../ir/expression.js';
import type { Printer } from '../../ir/function-def.js';
import { typeOf } from '../../ir/schema.js';
import { at } from '../../support/collections.js';
import { SqlError } from '../../support/errors.js';
import {
  CONCAT_BINARY_AS_STRING,
  ELT_BINARY_AS_STRING,
  PAD_BINARY_AS_STRING,
} from '../../support/settings/functions.js';
import type { Setting } from '../../support/settings/setting.js';
import { arrayType, BINARY, INT, isNested, STRING } from '../../types/data-type.js';
import { asBytes, asString, isList, type Value } from '../../types/value.js';
import { guardSize } from '../core/budget.js';
import { castTo } from '../core/cast.js';
import { unify } from '../core/coercion.js';
import { unifyCollations } from '../core/collation.js';
import { resolveUnary } from '../core/operators.js';
import type { CallValues } from '../table/call-values.js';
import { allOfKind, coerce, constantAt, MAX_INT } from '../table/checks.js';
import { needsCollation, searchesText, splitsText } from '../table/collation-checks.js';
import { mismatch, wrongType } from '../table/errors.js';
import { staticInvoke } from '../table/invoke.js';
import {
  type Args,
  type CallScope,
  COMMON,
  dispatch,
  FIRST,
  type FunctionRow,
  type FunctionTable,
  internal,
  type RowScope,
  replaced,
  type ScalarRow,
  scalar,
  TEXT,
} from '../table/row.js';
import { fill, optionalLast } from '../table/template.js';
import { elementOrNull } from './elements.js';
import { sentences } from './sentences.js';
import { isSameText, occurrences, significant, splitAt } from './text-search.js';

/** What positions count: the characters of a string, the bytes of a binary, or the elements of an array. */
function unitsOf(value: Value): readonly Value[] {
  return typeof value === 'string' ? [...value] : isList(value) ? value : [...asBytes(value)];
}

function fromUnits(units: readonly Value[], { call }: CallValues): Value {
  guardSize(units.length);
  if (call.type.kind === 'array') return units;
  return call.type.kind === 'binary' ? Uint8Array.from(units, Number) : units.join('');
}

/** Positions count from 1, or from the end if negative. */
function section(units: readonly Value[], position: number, length = MAX_INT): readonly Value[] {
  const start = position > 0 ? position - 1 : position < 0 ? units.length + position : 0;
  return units.slice(Math.max(start, 0), Math.max(start + length, 0));
}

/** All binary stays binary; otherwise everything that can becomes a string. */
function asStrings(args: Args, binaryAsString: Setting<boolean>, scope: CallScope): Args {
  if (allOfKind(args, 'binary') && !scope.settings.get(binaryAsString)) return args;
  return unifyCollations(
    args.map((arg) => (typeOf(arg).kind === 'string' || isNested(typeOf(arg)) ? arg : castTo(arg, STRING, scope))),
    scope,
  );
}

function concatenated(args: Args, scope: CallScope): Args {
  if (allOfKind(args, 'array')) return unify('concat', args, scope);
  const odd = args.find((arg) => ['map', 'struct'].includes(typeOf(arg).kind));
  if (odd) throw wrongType('concat', 'strings, binaries or arrays', odd);
  if (args.some((arg) => isNested(typeOf(arg))))
    throw mismatch('DATA_DIFF_TYPES', 'concat', 'joins arrays to arrays only');
  return asStrings(args, CONCAT_BINARY_AS_STRING, scope);
}

/** Gives the first place of a character among `listed`, or -1. */
function finder(listed: string, a: CallValues): (character: string) => number {
  const characters = [...listed];
  if (!a.collation) {
    const places = new Map(characters.map((character, index) => [character, index] as const).reverse());
    return (character) => places.get(character) ?? -1;
  }
  guardSize(a.text(0).length * characters.length * 10);
  return (character) => characters.findIndex((other) => isSameText(character, other, a.collation));
}

function trim(side: 'BOTH' | 'LEADING' | 'TRAILING'): ScalarRow {
  return scalar('string, string?', TEXT, {
    // SQL names the characters first, and the call holds them last.
    prepare: (args, scope) => searchesText(args.toReversed(), scope),
    plan: optionalLast(1),
    sql: (call: Call, printer: Printer) =>
      fill(call.args.length > 1 ? `TRIM(${side} $1 FROM $0)` : '$name($0)', call, printer),
    nullTolerant: true,
    value(a) {
      const placeOf = finder(a.count > 1 ? a.text(1) : ' ', a);
      // Under RTRIM, trimming looks past the spaces at the end, and keeps them.
      const body = placeOf(' ') < 0 ? significant(a.text(0), a.collation) : a.text(0);
      const characters = [...body];
      const start = side === 'TRAILING' ? 0 : characters.findIndex((c) => placeOf(c) < 0);
      const end = side === 'LEADING' ? characters.length : characters.findLastIndex((c) => placeOf(c) < 0) + 1;
      return (start < 0 ? '' : characters.slice(start, end).join('')) + a.text(0).slice(body.length);
    },
  });
}

function padded(a: CallValues, side: 'lpad' | 'rpad'): Value {
  const [units, length, pad] = [unitsOf(a.value(0)), Math.max(a.number(1), 0), unitsOf(a.value(2))];
  if (units.length >= length || pad.length === 0) return fromUnits(units.slice(0, length), a);
  guardSize(length);
  const filler = Array.from({ length: length - units.length }, (_, index) => at(pad, index % pad.length));
  return fromUnits(side === 'lpad' ? filler.concat(units) : units.concat(filler), a);
}

function padding(side: 'lpad' | 'rpad'): FunctionTable {
  const value = (a: CallValues): Value => padded(a, side);
  return {
    [side]: dispatch('any, any, any?', (args, scope) =>
      scope.call(
        `${allOfKind(args.toSpliced(1, 1), 'binary') && !scope.settings.get(PAD_BINARY_AS_STRING) ? 'Binary' : 'String'}_${side}`,
        ...args,
      ),
    ),
    [`String_${side}`]: internal(scalar('string, int, string?', TEXT, { shown: side, defaults: [' '], value })),
    [`Binary_${side}`]: internal(
      staticInvoke('binary, int, binary?', BINARY, `ByteArray.${side}`, {
        shown: side,
        defaults: [literal(Uint8Array.of(0), BINARY)],
        plan: `${side}(${side}, $*)`,
        total: true,
        value,
      }),
    ),
  };
}

function rightOf(args: Args, scope: RowScope): Expression {
  const [text, length] = [at(args, 0), at(args, 1)];
  const tail = scope.call('substring', text, resolveUnary('-', length, scope));
  const type = typeOf(text);
  return ifElse(isNull(text), nullLiteral(type), ifElse(compare('<=', length, intLiteral(0)), literal('', type), tail));
}

function repeated(text: string, times: number): string {
  guardSize(text.length * times);
  return text.repeat(Math.max(times, 0));
}

function joined(parts: readonly string[], separator: string): string {
  guardSize(parts.reduce((size, part) => size + part.length + separator.length, 0));
  return parts.join(separator);
}

function translate(a: CallValues): string {
  const [placeOf, to] = [finder(a.text(1), a), [...a.text(2)]];
  return [...a.text(0)]
    .map((character) => (placeOf(character) < 0 ? character : (to[placeOf(character)] ?? '')))
    .join('');
}

function substringIndex(a: CallValues): string {
  const [text, separator, count] = [a.text(0), significant(a.text(1), a.collation), a.number(2)];
  if (separator === '' || count === 0) return '';
  const found = occurrences(text, separator, a.collation).at(count > 0 ? count - 1 : count);
  return found ? (count > 0 ? text.slice(0, found[0]) : text.slice(found[1])) : text;
}

/** By bytes, a word starts after a space. Under a collation, Unicode says where. */
function capitalized(text: string, collation: string | undefined): string {
  if (!collation || collation.startsWith('UTF8_BINARY'))
    return text.toLowerCase().replace(/(?<=^| )\S/gu, (first) => first.toUpperCase());
  guardSize(text.length * 100);
  const words = new Intl.Segmenter('en', { granularity: 'word' }).segment(text.toLowerCase());
  return Array.from(words, ({ segment }) => segment.replace(/[\p{L}\p{N}]/u, (first) => first.toUpperCase())).join('');
}

function overlay(a: CallValues): Value {
  const [units, insert, position] = [unitsOf(a.value(0)), unitsOf(a.value(1)), a.number(2)];
  const length = a.number(3) >= 0 ? a.number(3) : insert.length;
  return fromUnits([section(units, 1, position - 1), insert, section(units, position + length)].flat(), a);
}

function chosen(a: CallValues): Value {
  if (a.value(0) === null) return null;
  const index = a.number(0);
  if (index >= 1 && index < a.count) return a.value(index);
  if (a.ansi) throw new SqlError('INVALID_ARRAY_INDEX', `\`elt\` has no value number ${index}.`);
  return null;
}

function masked(a: CallValues): Value {
  if (a.value(0) === null) return null;
  const classes = [/\p{Lu}/u, /\p{Ll}/u, /\p{Nd}/u, /./su];
  const mask = (character: string): Value =>
    a.value(1 + classes.findIndex((test) => test.test(character))) ?? character;
  return [...a.text(0)].map(mask).join('');
}

function maskCharacters(args: Args, scope: CallScope): Args {
  for (let index = 1; index < args.length; index++) {
    const character = constantAt(args, index, scope);
    if (typeof character === 'string' && character.length !== 1) {
      throw mismatch('INPUT_SIZE_NOT_ONE', 'mask', `masks with single characters, not '${character}'`);
    }
  }
  return args;
}

const mapping = (change: (text: string, collation?: string) => string, aliases?: readonly string[]): FunctionRow =>
  scalar('string', FIRST, { aliases, prepare: needsCollation, value: (a) => change(a.text(0), a.collation) });

export const stringsTable = (): FunctionTable => ({
  upper: mapping((text) => text.toUpperCase(), ['ucase']),
  lower: mapping((text) => text.toLowerCase(), ['lcase']),
  initcap: mapping(capitalized),
  length: scalar('string|binary', INT, {
    aliases: ['len', 'char_length', 'character_length'],
    value: (a) => unitsOf(a.value(0)).length,
  }),
  octet_length: scalar('string|binary', INT, { value: (a) => a.bytes(0).length }),
  bit_length: scalar('string|binary', INT, { value: (a) => 8 * a.bytes(0).length }),
  ascii: scalar('string', INT, { value: (a) => a.text(0).codePointAt(0) ?? 0 }),
  chr: scalar('long', STRING, {
    aliases: ['char'],
    value: (a) => (a.long(0) < 0n ? '' : String.fromCharCode(Number(a.long(0) % 256n))),
  }),

  concat: scalar('any...', (args) => (args.length > 0 ? COMMON(args) : STRING), {
    prepare: concatenated,
    nullTolerant: true,
    value: (a) =>
      a.call.type.kind === 'string' ? joined(a.all().map(asString), '') : fromUnits(a.all().flatMap(unitsOf), a),
  }),
  concat_ws: scalar('string, array<string>|string...', FIRST, {
    nullable: 'first',
    nullTolerant: true,
    valueWithNulls(a) {
      const parts = a
        .all()
        .slice(1)
        .flatMap((part) => (isList(part) ? part : [part]));
      return a.value(0) === null ? null : joined(parts.filter((part) => part !== null).map(asString), a.text(0));
    },
  }),
  array_join: scalar('any, string, string?', TEXT, {
    exact: true,
    prepare(written, scope) {
      const args = unifyCollations(written, scope);
      return coerce(args, [arrayType(TEXT(args)), 'string'], scope);
    },
    plan: optionalLast(2),
    nullTolerant: true,
    value: (a) =>
      joined(
        a
          .list(0)
          .flatMap((item) => item ?? (a.count > 2 ? a.text(2) : []))
          .map(asString),
        a.text(1),
      ),
  }),
  elt: scalar('int, any, any...', (args) => FIRST(args.slice(1)), {
    prepare: (args, scope) => [
      at(args, 0),
      ...coerce(asStrings(args.slice(1), ELT_BINARY_AS_STRING, scope), [['string', BINARY]], scope),
    ],
    extra: '$ansi',
    foldable: false,
    nullable: true,
    nullTolerant: true,
    valueWithNulls: chosen,
  }),
  repeat: scalar('string, int', FIRST, { value: (a) => repeated(a.text(0), a.number(1)) }),
  space: scalar('int', STRING, { value: (a) => repeated(' ', a.number(0)) }),
  reverse: scalar('string|array', FIRST, { value: (a) => fromUnits(unitsOf(a.value(0)).toReversed(), a) }),

  substring: scalar('string|binary, int, int?', FIRST, {
    aliases: ['substr'],
    defaults: [MAX_INT],
    value: (a) => fromUnits(section(unitsOf(a.value(0)), a.number(1), a.number(2)), a),
  }),
  left: replaced('string|binary, int', (args, scope) =>
    scope.call('substring', at(args, 0), intLiteral(1), at(args, 1)),
  ),
  right: replaced('string, int', rightOf),
  substring_index: scalar('string, string, int', FIRST, {
    prepare: searchesText,
    value: substringIndex,
  }),
  split_part: replaced('string, string, int', (args, scope) =>
    elementOrNull(scope.call('StringSplitSQL', at(args, 0), at(args, 1)), at(args, 2), scope, ''),
  ),
  StringSplitSQL: internal(
    scalar('string, string', (args) => arrayType(FIRST(args), false), {
      shown: 'stringsplitsql',
      prepare: splitsText,
      value(a) {
        const separator = significant(a.text(1), a.collation);
        return separator === '' ? [a.text(0)] : splitAt(a.text(0), separator, a.collation);
      },
    }),
  ),

  trim: trim('BOTH'),
  ltrim: trim('LEADING'),
  rtrim: trim('TRAILING'),
  btrim: replaced('any, any?', (args, scope) => scope.call('trim', ...args.toReversed())),
  ...padding('lpad'),
  ...padding('rpad'),

  replace: scalar('string, string, string?', FIRST, {
    prepare: searchesText,
    defaults: [''],
    value: (a) => (a.text(1) === '' ? a.text(0) : joined(splitAt(a.text(0), a.text(1), a.collation), a.text(2))),
  }),
  translate: scalar('string, string, string', FIRST, { prepare: searchesText, value: translate }),
  overlay: scalar('string|binary, string|binary, int, int?', FIRST, {
    defaults: [-1],
    prepare(args) {
      if (allOfKind(args.slice(0, 2), FIRST(args).kind)) return args;
      throw mismatch('DATA_DIFF_TYPES', 'overlay', 'takes two strings or two binaries');
    },
    value: overlay,
  }),
  mask: scalar('string, const string?, const string?, const string?, const string?', FIRST, {
    names: ['str', 'upperChar', 'lowerChar', 'digitChar', 'otherChar'],
    defaults: ['X', 'x', 'n', nullLiteral(STRING)],
    exact: true,
    prepare: maskCharacters,
    nullable: true,
    nullTolerant: true,
    valueWithNulls: masked,
  }),
  quote: staticInvoke('string', FIRST, 'ExpressionImplUtils.quote', {
    value: (a) => `'${a.text(0).replaceAll("'", "\\'")}'`,
  }),
  sentences: staticInvoke(
    'string, pattern?, pattern?',
    arrayType(arrayType(STRING, false), false),
    'ExpressionImplUtils.getSentences',
    { defaults: ['', ''], nullTolerant: true, valueWithNulls: sentences },
  ),
});
