const TWO_TO_32 = 2 ** 32;

// Each half of the state takes in every word, with constants of its own, so that the halves collide independently.
function mixLow(state: number, word: number): number {
  const mixed = state ^ Math.imul(word, 0xcc9e2d51);
  return Math.imul((mixed << 15) | (mixed >>> 17), 0x1b873593);
}

function mixHigh(state: number, word: number): number {
  const mixed = (state + Math.imul(word, 0x85ebca77)) | 0;
  return Math.imul((mixed << 13) | (mixed >>> 19), 0x9e3779b1);
}

/** Lets every bit of a word bear on every other. */
function spread(word: number): number {
  const once = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

/**
 * A 53-bit hash of a node's own text and the keys of its parts, never negative. It needs no table, so a key is valid in
 * any statement. Two different nodes share one with a chance of about 1 in 10^16.
 */
export function fingerprint(text: string, parts: readonly number[] = []): number {
  let low = mixLow(0x243f6a88, text.length);
  let high = mixHigh(0x13198a2e, text.length);
  // Two characters make a word.
  for (let index = 0; index < text.length; index += 2) {
    const word = text.charCodeAt(index) | (index + 1 < text.length ? text.charCodeAt(index + 1) << 16 : 0);
    low = mixLow(low, word);
    high = mixHigh(high, word);
  }
  for (const part of parts) {
    const bottom = part | 0;
    const top = Math.floor(part / TWO_TO_32);
    low = mixLow(mixLow(low, bottom), top);
    high = mixHigh(mixHigh(high, bottom), top);
  }
  low = spread(low);
  high = spread(high ^ low);
  return (high >>> 11) * TWO_TO_32 + ((low + spread(high)) >>> 0);
}
