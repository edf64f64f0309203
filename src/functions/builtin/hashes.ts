import { typeOf } from '../../ir/schema.js';
import { zip } from '../../support/collections.js';
import { HASH_MAPS } from '../../support/settings/functions.js';
import { containsType, type DataType, defaultSize, INT, LONG, STRING } from '../../types/data-type.js';
import { wrapInteger } from '../../types/integers.js';
import { asBytes, asInteger, asList, asNumber, type Value } from '../../types/value.js';
import { EvaluationLimit, guardSize } from '../core/budget.js';
import type { CallValues } from '../table/call-values.js';
import { mismatch } from '../table/errors.js';
import { type Args, type CallScope, type FunctionTable, type ScalarRow, scalar } from '../table/row.js';
import { murmur3, xxhash64 } from './hash-algorithms.js';

type Algorithm = (bytes: Buffer, seed: bigint) => bigint;

/** In as few bytes as hold it, high byte first. */
function twosComplement(value: bigint): Buffer {
  let length = 1;
  while (BigInt.asIntN(8 * length, value) !== value) length++;
  return Buffer.from(
    BigInt.asUintN(8 * length, value)
      .toString(16)
      .padStart(2 * length, '0'),
    'hex',
  );
}

/** A number is hashed as four or eight bytes, low byte first. */
function bytesOf(value: Value, type: DataType): Buffer {
  if (type.kind === 'binary') return Buffer.from(asBytes(value));
  if (typeof value === 'string' && type.kind === 'string' && !type.collation) return Buffer.from(value);
  if (type.kind === 'decimal' && defaultSize(type) > 8) return twosComplement(asInteger(value));
  if (type.kind === 'string' || defaultSize(type) > 8) throw new EvaluationLimit(`it hashes a ${type.kind}`);
  const bytes = Buffer.alloc(Math.max(4, defaultSize(type)));
  if (type.kind === 'float') bytes.writeFloatLE(asNumber(value) + 0);
  else if (type.kind === 'double') bytes.writeDoubleLE(asNumber(value) + 0);
  else if (bytes.length === 4) bytes.writeInt32LE(Number(value));
  else bytes.writeBigInt64LE(asInteger(value));
  return bytes;
}

/** Each value's hash is the seed of the next, and nulls are skipped. */
function hashAll(values: readonly Value[], types: readonly DataType[], seed: bigint, algorithm: Algorithm): bigint {
  return zip(values, types).reduce((hash, [value, type]) => {
    if (value === null) return hash;
    if (type.kind !== 'array' && type.kind !== 'struct') return algorithm(bytesOf(value, type), hash);
    const items = asList(value);
    // Hashing an item costs about as much as building ten.
    guardSize(10 * items.length);
    const inner = type.kind === 'array' ? items.map(() => type.element) : type.fields.map((field) => field.type);
    return hashAll(items, inner, hash, algorithm);
  }, seed);
}

function hashable(args: Args, { invocation, settings }: CallScope): Args {
  for (const kind of settings.get(HASH_MAPS) ? ['variant'] : ['map', 'variant']) {
    if (!args.some((arg) => containsType(typeOf(arg), (type) => type.kind === kind))) continue;
    throw mismatch(`HASH_${kind.toUpperCase()}_TYPE`, invocation.name, `cannot hash a ${kind}`);
  }
  return args;
}

function rowHash(type: DataType, algorithm: Algorithm): ScalarRow {
  return scalar('any, any...', type, {
    prepare: hashable,
    extra: '42',
    nullable: false,
    nullTolerant: true,
    valueWithNulls: (a) => wrapInteger(hashAll(a.all(), a.call.args.map(typeOf), 42n, algorithm), type),
  });
}

// Node's own modules are loaded on use, since an import would slow every start.
const digest = (algorithm: string, a: CallValues): string =>
  process.getBuiltinModule('node:crypto').createHash(algorithm).update(a.bytes(0)).digest('hex');

export const hashesTable = (): FunctionTable => ({
  hash: rowHash(INT, murmur3),
  xxhash64: rowHash(LONG, xxhash64),
  crc32: scalar('binary', LONG, { value: (a) => BigInt(process.getBuiltinModule('node:zlib').crc32(a.bytes(0))) }),
  md5: scalar('binary', STRING, { value: (a) => digest('md5', a) }),
  sha1: scalar('binary', STRING, { aliases: ['sha'], value: (a) => digest('sha1', a) }),
  sha2: scalar('binary, int', STRING, {
    nullable: true,
    value: (a) => ([0, 224, 256, 384, 512].includes(a.number(1)) ? digest(`sha${a.number(1) || 256}`, a) : null),
  }),
});
