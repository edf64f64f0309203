// Standard streams by their numbers. Node's own objects for them load its network code, a twentieth of a short run.
import { fstatSync, statSync, writeSync } from 'node:fs';
import { isatty } from 'node:tty';
import { isRecord } from '../support/collections.js';

export function isTerminal(descriptor: number): boolean {
  const file = fstatSync(descriptor);
  const isDevice = file.isCharacterDevice() && file.rdev !== statSync('/dev/null', { throwIfNoEntry: false })?.rdev;
  return isDevice && isatty(descriptor);
}

/** A failed write is also told to its callback. */
const ignore = (): void => {};

function writeToStream(stream: NodeJS.WriteStream, data: string | Uint8Array): Promise<void> {
  if (stream.listenerCount('error', ignore) === 0) stream.on('error', ignore);
  return new Promise((resolve, reject) => stream.write(data, (error) => (error ? reject(error) : resolve())));
}

/** Settles once all is written. Only a terminal, and a full pipe that does not block, need the stream. */
export async function writeAll(descriptor: 1 | 2, data: string | Uint8Array, toTerminal: boolean): Promise<void> {
  const stream = (): NodeJS.WriteStream => (descriptor === 1 ? process.stdout : process.stderr);
  if (toTerminal) return writeToStream(stream(), data);
  let rest = typeof data === 'string' ? Buffer.from(data) : data;
  try {
    while (rest.length > 0) rest = rest.subarray(writeSync(descriptor, rest));
  } catch (error) {
    if (!isRecord(error) || error.code !== 'EAGAIN') throw error;
    await writeToStream(stream(), rest);
  }
}
