/** Over a year, chosen so that every field of a date or time changes, the quarter and the weekday too. */
export const CLOCK_SHIFT = (((465n * 24n + 1n) * 60n + 1n) * 60n + 1n) * 1_000_000n + 1_001n;

const TOKEN =
  /(\d{4,}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d+)?)?Z?)?|\d\d:\d\d:\d\d(?:\.\d+)?|-?\d+(?:\.\d+(?:E-?\d+)?)?|[\p{L}_]+)/u;

/**
 * Hides what depends on the clock, given the same plan made at another moment. Only a comparison can tell, since
 * constant folding leaves no trace of where a value came from.
 */
export function maskClock(text: string, later: string): string {
  const [lines, others] = [text.split('\n'), later.split('\n')];
  if (lines.length !== others.length) return text;
  const masked = lines.map((line, index) => {
    const [tokens, shifted] = [line.split(TOKEN), (others[index] ?? '').split(TOKEN)];
    return tokens.length === shifted.length
      ? tokens.map((token, at) => (token === shifted[at] ? token : '<clock>')).join('')
      : line;
  });
  return masked.join('\n');
}

/** A quick test that spares most statements the second plan. `texts` are its SQL and its analyzed plan. */
export function mayReadClock(...texts: readonly string[]): boolean {
  return texts.some((text) =>
    /current_|curdate|localtime|unix_timestamp|\b(now|today|tomorrow|yesterday)\b/i.test(text),
  );
}
