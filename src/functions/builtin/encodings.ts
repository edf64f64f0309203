// Between strings and bytes.

import { literal, nullLiteral, stringLiteral, TRUE } from '../../ir/build.js';
import type { CallOptions, Expression } from '../../ir/expression.js';
import { at } from '../../support/collections.js';
import { SqlError } from '../../support/errors.js';
import { ANY_CHARSET, REPLACE_BAD_CHARACTERS } from '../../support/settings/functions.js';
import { BINARY, BOOLEAN, STRING } from '../../types/data-type.js';
import type { Value } from '../../types/value.js';
import { EvaluationLimit } from '../core/budget.js';
import type { CallValues } from '../table/call-values.js';
import { constantAt } from '../table/checks.js';
import { mismatch } from '../table/errors.js';
import { invoked, staticInvoke } from '../table/invoke.js';
import {
  type Args,
  FIRST,
  type FunctionTable,
  internal,
  type RowScope,
  replaced,
  type ScalarTraits,
  scalar,
} from '../table/row.js';
import { optionalLast } from '../table/template.js';
import { varied } from '../table/varied.js';
import { aesDecrypt, aesEncrypt } from './aes.js';

interface Charset {
  encode(text: string): Buffer;
  decode(bytes: Buffer): string;
}

const native = (encoding: BufferEncoding): Charset => ({
  encode: (text) => Buffer.from(text, encoding),
  decode: (bytes) => bytes.toString(encoding),
});

const bigEndian = (mark: string): Charset => ({
  encode: (text) => Buffer.from(text && mark + text, 'utf16le').swap16(),
  decode: (bytes) =>
    Buffer.from(bytes.subarray(0, bytes.length & ~1))
      .swap16()
      .toString('utf16le')
      .slice(mark.length),
});

const CHARSETS = new Map([
  ['utf-8', native('utf8')],
  ['us-ascii', native('ascii')],
  ['iso-8859-1', native('latin1')],
  ['utf-16le', native('utf16le')],
  ['utf-16be', bigEndian('')],
  ['utf-16', bigEndian('\ufeff')],
]);

function charsetOf(a: CallValues): Charset {
  const name = a.text(1).toLowerCase();
  const charset = CHARSETS.get(name);
  if (charset) return charset;
  if (name === 'utf-32' || a.value(2) === true) throw new EvaluationLimit(`it converts text in ${name}`);
  throw new SqlError('INVALID_PARAMETER_VALUE.CHARSET', `'${a.text(1)}' is not a character set that Spark supports.`);
}

/** The conversion loses nothing exactly when it can be undone. */
function requireLossless(text: string, bytes: Buffer, charset: Charset): void {
  if (charset.decode(bytes) === text && charset.encode(text).equals(bytes)) return;
  if (charset === CHARSETS.get('utf-16')) throw new EvaluationLimit('it reads UTF-16 with no big-endian mark');
  throw new SqlError('MALFORMED_CHARACTER_CODING', 'The text does not fit its character set.');
}

function encode(a: CallValues): Value {
  const charset = charsetOf(a);
  const fits = (character: string): boolean => charset.decode(charset.encode(character)) === character;
  const text = a.value(3) === true ? Array.from(a.text(0), (each) => (fits(each) ? each : '?')).join('') : a.text(0);
  const bytes = charset.encode(text);
  requireLossless(text, bytes, charset);
  return bytes;
}

function decode(a: CallValues): Value {
  const charset = charsetOf(a);
  const replaces = a.value(3) === true;
  const bytes = Buffer.from(a.bytes(0));
  if (replaces && charset === CHARSETS.get('us-ascii'))
    return bytes.toString('latin1').replace(/[\x80-\xff]/g, '\ufffd');
  const text = charset.decode(bytes);
  if (!replaces || charset === CHARSETS.get('utf-16')) requireLossless(text, bytes, charset);
  return text;
}

function malformed(a: CallValues, format: string): null {
  if (!a.call.options?.strict) return null;
  throw new SqlError('CONVERSION_INVALID_INPUT', `'${a.text(0)}' is not valid ${format}.`);
}

const LENIENT: ScalarTraits = { options: (): CallOptions => ({ strict: false }), extra: '$strict' };

/** Undefined for a format that does not exist. */
function toBinary(args: Args, scope: RowScope): Expression | undefined {
  const format = args.length > 1 ? constantAt(args, 1, scope) : 'hex';
  if (typeof format !== 'string') return nullLiteral(BINARY);
  const [text, name] = [at(args, 0), format.toLowerCase()];
  if (name === 'hex' || name === 'base64') return varied(scope.call(`un${name}`, text), { options: { strict: true } });
  return name === 'utf-8' || name === 'utf8' ? scope.call('encode', text, stringLiteral('UTF-8')) : undefined;
}

function isLuhnNumber(text: string): boolean {
  const weighted = [...text].reverse().map((digit, index) => Number(digit) * (1 + (index % 2)));
  return /^\d+$/.test(text) && weighted.reduce((sum, term) => sum + (term > 9 ? term - 9 : term), 0) % 10 === 0;
}

const withLegacyFlags = (args: Args, { settings }: RowScope): Args => [
  ...args,
  ...[ANY_CHARSET, REPLACE_BAD_CHARACTERS].map((flag) => literal(settings.get(flag), BOOLEAN)),
];
/** Constant strings are always well formed here. */
const UNCHANGED = (a: CallValues): Value => a.value(0);
const DECRYPT = 'binary, binary, string?, string?, binary?';

export const encodingsTable = (): FunctionTable => ({
  hex: scalar('long|binary|string', STRING, {
    value: (a) =>
      (a.type(0).kind === 'long'
        ? BigInt.asUintN(64, a.long(0)).toString(16)
        : Buffer.from(a.bytes(0)).toString('hex')
      ).toUpperCase(),
  }),
  unhex: scalar('string', BINARY, {
    ...LENIENT,
    nullable: true,
    value: (a) =>
      /^[0-9a-f]*$/i.test(a.text(0))
        ? Buffer.from('0'.repeat(a.text(0).length % 2) + a.text(0), 'hex')
        : malformed(a, 'hex'),
  }),
  base64: staticInvoke('binary', STRING, 'Base64.encode', {
    passes: (args) => [...args, TRUE],
    total: true,
    value: (a) =>
      Buffer.from(a.bytes(0))
        .toString('base64')
        .replace(/.{76}(?=.)/g, '$&\r\n'),
  }),
  unbase64: scalar('string', BINARY, {
    ...LENIENT,
    value(a) {
      if (!/^[A-Za-z0-9+/\s]*=?=?$/.test(a.text(0))) malformed(a, 'base64');
      return Buffer.from(a.text(0).replace(/[-_]/g, ''), 'base64');
    },
  }),
  encode: staticInvoke('string, pattern', BINARY, 'Encode.encode', { passes: withLegacyFlags, value: encode }),
  StringDecode: internal(
    staticInvoke('binary, string', STRING, 'StringDecode.decode', {
      shown: 'decode',
      passes: withLegacyFlags,
      value: decode,
    }),
  ),
  to_binary: replaced(
    'string, const string?',
    (args, scope) => {
      const conversion = toBinary(args, scope);
      if (conversion) return conversion;
      throw mismatch('INVALID_ARG_VALUE', 'to_binary', "reads the formats 'hex', 'base64' and 'utf-8'");
    },
    { plan: optionalLast(1, 'false') },
  ),
  try_to_binary: replaced('string, const string?', (args, scope) =>
    scope.call('TryEval', toBinary(args, scope) ?? nullLiteral(BINARY)),
  ),

  is_valid_utf8: invoked('string', BOOLEAN, 'invoke($0.isValid())', { value: () => true }),
  make_valid_utf8: invoked('string', FIRST, 'invoke($0.makeValid())', { value: UNCHANGED }),
  validate_utf8: staticInvoke('string', FIRST, 'ExpressionImplUtils.validateUTF8String', { value: UNCHANGED }),
  try_validate_utf8: staticInvoke('string', FIRST, 'ExpressionImplUtils.tryValidateUTF8String', { value: UNCHANGED }),
  luhn_check: staticInvoke('string', BOOLEAN, 'ExpressionImplUtils.isLuhnNumber', {
    value: (a) => isLuhnNumber(a.text(0)),
  }),

  aes_encrypt: staticInvoke(`${DECRYPT}, binary?`, BINARY, 'ExpressionImplUtils.aesEncrypt', {
    defaults: ['GCM', 'DEFAULT', '', ''],
    value: aesEncrypt,
  }),
  aes_decrypt: staticInvoke(DECRYPT, BINARY, 'ExpressionImplUtils.aesDecrypt', {
    defaults: ['GCM', 'DEFAULT', ''],
    value: aesDecrypt,
  }),
  try_aes_decrypt: replaced(
    'any, any, any?, any?, any?',
    (args, scope) => scope.call('TryEval', scope.call('aes_decrypt', ...args)),
    { defaults: ['GCM', 'DEFAULT', ''] },
  ),
});
