// The two hashes that Spark partitions by. No library has its Murmur3, which mixes in trailing bytes one at a time.

const rotate32 = (x: number, bits: number): number => (x << bits) | (x >>> (32 - bits));

function murmurStep(hash: number, word: number): number {
  const mixed = Math.imul(rotate32(Math.imul(word, 0xcc9e2d51), 15), 0x1b873593);
  return (Math.imul(rotate32(hash ^ mixed, 13), 5) + 0xe6546b64) | 0;
}

export function murmur3(bytes: Buffer, seed: bigint): bigint {
  let [hash, offset] = [Number(seed), 0];
  for (; offset + 4 <= bytes.length; offset += 4) hash = murmurStep(hash, bytes.readInt32LE(offset));
  for (; offset < bytes.length; offset++) hash = murmurStep(hash, bytes.readInt8(offset));
  hash ^= bytes.length;
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return BigInt(hash ^ (hash >>> 16));
}

const P1 = 0x9e3779b185ebca87n;
const P2 = 0xc2b2ae3d27d4eb4fn;
const P3 = 0x165667b19e3779f9n;
const P4 = 0x85ebca77c2b2ae63n;
const P5 = 0x27d4eb2f165667c5n;

const wrap = (x: bigint): bigint => BigInt.asUintN(64, x);
const rotate64 = (x: bigint, bits: bigint): bigint => wrap(x << bits) | (wrap(x) >> (64n - bits));
const round = (lane: bigint, word: bigint): bigint => wrap(rotate64(wrap(lane + word * P2), 31n) * P1);

/** Digests every whole stripe of 32 bytes, in four lanes. */
function xxStripes(bytes: Buffer, seed: bigint): bigint {
  let lanes = [seed + P1 + P2, seed + P2, seed, seed - P1];
  for (let offset = 0; offset + 32 <= bytes.length; offset += 32) {
    lanes = lanes.map((lane, index) => round(lane, bytes.readBigUInt64LE(offset + 8 * index)));
  }
  const sum = [1n, 7n, 12n, 18n].reduce((total, bits, index) => total + rotate64(lanes[index] ?? 0n, bits), 0n);
  return lanes.reduce((hash, lane) => wrap((hash ^ round(0n, lane)) * P1 + P4), wrap(sum));
}

export function xxhash64(bytes: Buffer, seed: bigint): bigint {
  let hash = wrap((bytes.length >= 32 ? xxStripes(bytes, seed) : seed + P5) + BigInt(bytes.length));
  let offset = bytes.length - (bytes.length % 32);
  for (; offset + 8 <= bytes.length; offset += 8) {
    hash = wrap(rotate64(hash ^ round(0n, bytes.readBigUInt64LE(offset)), 27n) * P1 + P4);
  }
  for (; offset + 4 <= bytes.length; offset += 4) {
    hash = wrap(rotate64(hash ^ wrap(BigInt(bytes.readUInt32LE(offset)) * P1), 23n) * P2 + P3);
  }
  for (const byte of bytes.subarray(offset)) hash = wrap(rotate64(hash ^ wrap(BigInt(byte) * P5), 11n) * P1);
  hash = wrap((hash ^ (hash >> 33n)) * P2);
  hash = wrap((hash ^ (hash >> 29n)) * P3);
  return BigInt.asIntN(64, hash ^ (hash >> 32n));
}
