const ESCAPES: ReadonlyMap<string, string> = new Map([
  ['\n', '\\n'],
  ['\r', '\\r'],
  ['\t', '\\t'],
]);

const escaped = (character: string): string =>
  ESCAPES.get(character) ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Users' text on one line, with anything that a terminal would act on, or reorder by, spelled out. */
export function oneLine(text: string): string {
  // Unicode's classes are slow to build, and nearly all text is plain.
  return /[^ -~]/.test(text) ? text.replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu, escaped) : text;
}

/** Like `oneLine`, but keeps line feeds and tabs. */
export function inert(text: string): string {
  return text.replace(/[^\n\t]+/g, oneLine);
}

/** `1 scan`, `3 scans`. */
export function counted(count: number | string, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

export function times(count: number | string): string {
  return count === 1 ? 'once' : `${count} times`;
}

/** `a, b and c`; past `most` items, `a, b and 7 more`. */
export function listed(items: readonly (string | number)[], most = 6): string {
  const shown = items.length > most ? [...items.slice(0, most - 1), `${items.length - most + 1} more`] : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : shown.join('');
}

/** Quoted where a shell would otherwise split or expand it. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The words of a name in snake or camel case, in lower case. */
export function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean);
}
