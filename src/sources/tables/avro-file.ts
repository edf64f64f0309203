// The only user of avsc, which is loaded on demand to keep start-up short.
import { inflateRawSync } from 'node:zlib';
import type { ForSchemaOptions, Schema } from 'avsc';
import { isRecord } from '../../support/collections.js';
import { Json } from '../../support/json.js';
import { readBytes } from '../text-file.js';
import { readingAs } from './metadata.js';

type Decompress = (block: Buffer) => Uint8Array | Promise<Uint8Array>;

/** A block opens with its full length, seven bits to a byte, and Avro adds a checksum of four bytes. */
async function unsnappy(block: Buffer): Promise<Uint8Array> {
  const digits = block.subarray(0, block.findIndex((byte) => byte < 0x80) + 1);
  const length = digits.reduceRight((sum, byte) => sum * 0x80 + (byte & 0x7f), 0);
  return (await import('hyparquet-compressors')).decompressSnappy(block.subarray(0, -4), length);
}

const DECOMPRESSORS: Readonly<Record<string, Decompress>> = {
  null: (block) => block,
  deflate: (block) => inflateRawSync(block),
  snappy: unsnappy,
  zstandard: async (block) => (await import('hyparquet-compressors')).decompressZstd(block),
};

function codec(decompress: Decompress, onBytes: (count: number) => void) {
  return (block: Buffer, done: (error: unknown, bytes?: Buffer) => void): void =>
    void Promise.resolve(block)
      .then(decompress)
      .then((bytes) => {
        onBytes(bytes.length);
        done(null, Buffer.from(bytes));
      }, done);
}

/** Snapshot ids and timestamps do not fit a number. Nothing is written, so the rest serves only defaults in a schema. */
const WIDE_LONG = {
  fromBuffer: (bytes: Buffer): bigint => bytes.readBigInt64LE(),
  toBuffer: (value: bigint): Buffer => Buffer.from(BigInt64Array.of(value).buffer),
  fromJSON: BigInt,
  toJSON: Number,
  isValid: (value: unknown): boolean => typeof value === 'bigint',
  compare: (a: bigint, b: bigint): number => Number(a - b),
};

/** The records of an Avro container file. A `long` is a bigint, and `bytes` a Buffer. */
export async function readAvro(path: string): Promise<Json[]> {
  const { default: avro } = await import('avsc');
  const bytes = readBytes(path);
  const long = avro.types.LongType.__with(WIDE_LONG);
  // The decoder believes an array's length, which in a damaged block may be billions. A real item takes a byte at least.
  let itemsLeft = 0;
  const codecs = Object.fromEntries(
    Object.entries(DECOMPRESSORS).map(([name, decompress]) => [
      name,
      codec(decompress, (count) => (itemsLeft += count)),
    ]),
  );
  class Item extends avro.types.LogicalType {
    protected override _fromValue(value: unknown): unknown {
      if (--itemsLeft < 0) throw new Error('an array is longer than its block');
      return value;
    }
  }
  const typeHook: ForSchemaOptions['typeHook'] = (schema, options) => {
    if (!isRecord(schema)) return schema === 'long' ? long : undefined;
    if (schema.type === 'long') return long;
    if (schema.type !== 'array' || !('items' in schema) || schema.items instanceof Item) return undefined;
    return avro.Type.forSchema({ type: 'array', items: new Item(schema.items, options) }, options);
  };
  const parseHook = (schema: Schema) => avro.Type.forSchema(schema, { typeHook, wrapUnions: false });
  const decode = (resolve: (records: unknown[]) => void, reject: (error: unknown) => void): void => {
    const records: unknown[] = [];
    let isWhole = false;
    new avro.streams.BlockDecoder({ codecs, parseHook })
      // The decoder takes a file that was cut short for a shorter one. A whole one ends in its header's marker.
      .on('metadata', (_type, _codec, { sync }: { sync: Buffer }) => {
        isWhole = bytes.subarray(-sync.length).equals(sync);
      })
      .on('data', (record) => records.push(record))
      .on('error', reject)
      .on('end', () => (isWhole ? resolve(records) : reject('it is cut short')))
      .end(bytes);
  };
  return new Json(await readingAs('Avro', path, () => new Promise(decode)), path).items();
}
