import { isRecord } from './collections.js';
import { SqlError } from './errors.js';

export function invalidFile(path: string, problem: string): SqlError {
  return new SqlError('INVALID_SCHEMA_FILE', `${path}: ${problem}`);
}

/** Runs `action`, and reports a coded error from it as a fault of the file at `path`. */
export function blaming<T>(path: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw error instanceof SqlError ? new SqlError(error.condition, `${path}: ${error.message}`) : error;
  }
}

/** A value from a file. Each accessor checks the shape, and names the file and the place when it is wrong. */
export class Json {
  constructor(
    readonly value: unknown,
    readonly file: string,
    private readonly place = '',
  ) {}

  static parse(text: string, file: string): Json {
    try {
      return new Json(JSON.parse(text), file);
    } catch (error) {
      throw error instanceof SyntaxError ? invalidFile(file, `This is not valid JSON. ${error.message}`) : error;
    }
  }

  /** The member `key`, unless it is missing or null, or this is no object. */
  optional(key: string): Json | undefined {
    const member = isRecord(this.value) && Object.hasOwn(this.value, key) ? this.value[key] : undefined;
    return member === undefined || member === null ? undefined : this.child(key, member);
  }

  get(key: string): Json {
    const member = this.optional(key);
    if (!member) throw this.expected(`an object with "${key}"`);
    return member;
  }

  text(): string {
    if (typeof this.value !== 'string') throw this.expected('a string');
    return this.value;
  }

  count(): bigint {
    const digits = ['bigint', 'number', 'string'].includes(typeof this.value) ? `${this.value}` : '';
    if (!/^\d{1,19}$/.test(digits)) throw this.expected('a whole number');
    return BigInt(digits);
  }

  items(): Json[] {
    if (!Array.isArray(this.value)) throw this.expected('an array');
    return this.value.map((item, index) => this.child(`${index}`, item));
  }

  /** The members of an object, or the items of an array. */
  entries(): [string, Json][] {
    if (!isRecord(this.value)) throw this.expected('an object');
    return Object.entries(this.value).map(([key, member]) => [key, this.child(key, member)]);
  }

  expected(shape: string): SqlError {
    return invalidFile(this.file, `Expected ${shape} at ${this.place || 'the top level'}.`);
  }

  private child(key: string, value: unknown): Json {
    return new Json(value, this.file, `${this.place}/${key}`);
  }
}
