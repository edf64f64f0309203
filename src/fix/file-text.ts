import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { decodeSource } from '../sources/text-file.js';
import { partsOf, type Splice } from './splice.js';

const ASCII_END = 0x80;

/** A file's bytes and their text. Only what a splice puts in is encoded, so bytes that are no valid text stay too. */
export class FileText {
  readonly text: string;

  constructor(
    readonly name: string,
    readonly bytes: Uint8Array,
  ) {
    this.text = decodeSource(name, bytes).text;
  }

  with(splices: readonly Splice[]): FileText {
    const chunks = partsOf({ start: 0, end: this.text.length }, splices).map((part) =>
      typeof part === 'string'
        ? this.encoded(part)
        : this.bytes.subarray(this.byteAt(part.start), this.byteAt(part.end)),
    );
    return new FileText(this.name, Buffer.concat([this.bytes.subarray(0, this.byteAt(0)), ...chunks]));
  }

  private encoded(text: string): Uint8Array {
    const encoding = getBOMEncoding(this.bytes);
    if (encoding === 'utf-16be') return Buffer.from(text, 'utf16le').swap16();
    return Buffer.from(text, encoding === 'utf-16le' ? 'utf16le' : 'utf8');
  }

  /** An ASCII character is always one byte of UTF-8, however damaged the bytes around it. So those are counted. */
  private byteAt(offset: number): number {
    const { bytes, text } = this;
    const encoding = getBOMEncoding(bytes);
    if (offset === text.length) return bytes.length;
    if (encoding?.startsWith('utf-16')) return 2 + 2 * offset;
    const before = text.slice(0, offset + 1);
    const last = before.search(/[\0-\x7f][^\0-\x7f]*$/);
    let count = before.replace(/[^\0-\x7f]/g, '').length;
    const byte = count === 0 ? (encoding ? 3 : 0) : bytes.findIndex((value) => value < ASCII_END && --count === 0);
    return byte + Buffer.byteLength(text.slice(Math.max(0, last), offset));
  }
}
