// Reads a large JSON file of the form {"section": {"key": value, …}, …} one member at a time. Parsed whole, it would
// take five times its size in memory. This only finds where the members lie, and leaves their syntax to JSON.parse.
import { closeSync, openSync, readSync } from 'node:fs';
import { invalidFile, Json } from '../support/json.js';
import { accessing } from './files.js';

/** Of `"key": value`, in bytes. */
export interface Extent {
  readonly start: number;
  readonly end: number;
}

const CHUNK_BYTES = 1024 * 1024;
const [QUOTE, COMMA, BACKSLASH] = [0x22, 0x2c, 0x5c];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];

function withFile<T>(path: string, action: (descriptor: number) => T): T {
  return accessing(path, () => {
    const descriptor = openSync(path, 'r');
    try {
      return action(descriptor);
    } finally {
      closeSync(descriptor);
    }
  });
}

class Scanner {
  readonly sections: { readonly key: Extent; readonly members: Extent[] }[] = [];
  depth = 0;
  isStarted = false;
  private inString = false;
  /** 1 when the last chunk ended in a backslash. */
  private skip = 0;
  private lastString = { start: 0, end: 0 };
  private members: Extent[] | undefined;
  private memberStart = 0;

  scan(bytes: Uint8Array, base: number): void {
    let at = this.skip;
    for (; at < bytes.length; at++) {
      if (!this.inString) {
        this.take(bytes[at], base + at);
        continue;
      }
      while (at < bytes.length && bytes[at] !== QUOTE) at += bytes[at] === BACKSLASH ? 2 : 1;
      if (at >= bytes.length) break;
      this.inString = false;
      this.lastString.end = base + at + 1;
    }
    this.skip = at - bytes.length;
  }

  private take(byte: number | undefined, at: number): void {
    if (byte === QUOTE) {
      this.inString = true;
      this.lastString.start = at;
    } else if (byte === OPEN_OBJECT || byte === OPEN_LIST) {
      this.isStarted = true;
      if (++this.depth !== 2) return;
      this.members = byte === OPEN_OBJECT ? [] : undefined;
      if (this.members) this.sections.push({ key: { ...this.lastString }, members: this.members });
      this.memberStart = at + 1;
    } else if (byte === COMMA || byte === CLOSE_OBJECT || byte === CLOSE_LIST) {
      if (this.depth === 2 && this.lastString.start >= this.memberStart) {
        this.members?.push({ start: this.memberStart, end: at });
        this.memberStart = at + 1;
      }
      if (byte !== COMMA) this.depth--;
    }
  }
}

export class JsonSections {
  private readonly sections = new Map<string, readonly Extent[]>();

  constructor(readonly path: string) {
    const scanner = new Scanner();
    withFile(path, (descriptor) => {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      for (let [base, count] = [0, readSync(descriptor, chunk)]; count > 0; count = readSync(descriptor, chunk)) {
        scanner.scan(chunk.subarray(0, count), base);
        base += count;
      }
    });
    if (scanner.depth !== 0 || !scanner.isStarted)
      throw invalidFile(path, 'This is not valid JSON. It is cut short, or holds no object.');
    for (const { key, members } of scanner.sections) this.sections.set(this.textAt(key).slice(1, -1), members);
  }

  *members(section: string): Generator<[key: string, value: Json, extent: Extent]> {
    for (const extent of this.sections.get(section) ?? []) {
      for (const [key, value] of this.parsed(section, extent).entries()) yield [key, value, extent];
    }
  }

  /** A member that `members` gave, read again. */
  member(section: string, key: string, extent: Extent): Json {
    return this.parsed(section, extent).get(key);
  }

  private parsed(section: string, extent: Extent): Json {
    return new Json(Json.parse(`{${this.textAt(extent)}}`, this.path).value, this.path, `/${section}`);
  }

  private textAt({ start, end }: Extent): string {
    const bytes = Buffer.allocUnsafe(end - start);
    const count = withFile(this.path, (descriptor) => readSync(descriptor, bytes, 0, bytes.length, start));
    return bytes.toString('utf8', 0, count);
  }
}
