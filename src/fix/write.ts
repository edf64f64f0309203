import {
  accessSync,
  closeSync,
  constants,
  fchmodSync,
  fchownSync,
  fsyncSync,
  openSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { draftBeside, writeFailure } from '../golden/store.js';

/**
 * Replaces a file in one step, so that a reader sees the old bytes or the new. It keeps its mode and owner, and a link
 * is written through. A file that no longer holds `before` is left alone.
 */
export function replaceFile(path: string, before: Uint8Array, after: Uint8Array): void {
  let draft: string | undefined;
  try {
    const real = realpathSync(path);
    // Renaming would also replace a file that is read-only.
    accessSync(real, constants.W_OK);
    const stat = statSync(real);
    if (!stat.isFile()) throw new Error('it is not a plain file');
    const { mode, uid, gid } = stat;
    draft = draftBeside(real);
    const descriptor = openSync(draft, 'wx', 0o600);
    try {
      writeFileSync(descriptor, after);
      keepOwner(descriptor, uid, gid);
      fchmodSync(descriptor, mode);
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    if (!readFileSync(real).equals(before)) throw new Error('something else wrote to it meanwhile');
    renameSync(draft, real);
  } catch (error) {
    if (draft) rmSync(draft, { force: true });
    throw writeFailure('write', path, error);
  }
}

/** Only root may give a file away, while any member may give it to a group. */
function keepOwner(descriptor: number, uid: number, gid: number): void {
  for (const owner of [uid, -1]) {
    try {
      fchownSync(descriptor, owner, gid);
      return;
    } catch {}
  }
}
