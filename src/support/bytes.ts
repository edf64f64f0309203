const UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB', 'EiB'];

/** Three significant digits, as in `1.23E+8`; a smaller number prints whole. */
export function roundedCount(count: bigint): string {
  return count < 1000n ? `${count}` : scientific(count);
}

function scientific(count: bigint): string {
  const exponent = `${count}`.length - 1;
  const unit = 10n ** BigInt(exponent - 2);
  const digits = `${(count + unit / 2n) / unit}`;
  return `${digits[0]}.${digits.slice(1, 3)}E+${exponent + digits.length - 3}`;
}

function inUnits(bytes: bigint, least: bigint): string {
  const power = Math.max(
    0,
    UNITS.findLastIndex((_, index) => bytes >= least * 1024n ** BigInt(index)),
  );
  return `${(Number(bytes) / 1024 ** power).toFixed(1)} ${UNITS[power]}`;
}

/** A size as Spark prints it: in the largest unit of which there are at least two. */
export function bytesText(bytes: bigint): string {
  return bytes >= 2n ** 71n ? `${scientific(bytes)} B` : inUnits(bytes, 2n);
}

/** A size as people write it: `1 MiB`, `1.5 GiB`. */
export function briefBytes(bytes: bigint): string {
  return inUnits(bytes, 1n).replace('.0 ', ' ');
}
