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

/** A size as Spark prints it: in the largest unit of which there are at least two. */
export function bytesText(bytes: bigint): string {
  if (bytes >= 2n ** 71n) return `${scientific(bytes)} B`;
  const power = Math.max(
    0,
    UNITS.findLastIndex((_, index) => bytes >= 2n * 1024n ** BigInt(index)),
  );
  return `${(Number(bytes) / 1024 ** power).toFixed(1)} ${UNITS[power]}`;
}
