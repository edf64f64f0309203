// Cuts a Jinja template into its plain text and the tags that print something. Nothing is evaluated.

/** One branch of an `if`, or the body of a `for`. */
export interface Block {
  /** The tag's words, as in `if is_incremental()`. */
  readonly opening: string;
  /** It is a loop, or lies in one. */
  readonly repeats: boolean;
}

export interface Part {
  readonly kind: 'text' | 'output';
  readonly start: number;
  readonly end: number;
  /** Absent for what is always rendered. */
  readonly block: Block | undefined;
}

const CLOSINGS: Readonly<Record<string, string>> = { '{{': '}}', '{%': '%}', '{#': '#}' };
/** What these enclose is kept or handed to a macro, and not printed where it stands. */
const CAPTURES = /^(?:macro|call|filter|test|docs|materialization)\b|^set\b[^=]*$/;

/** A tag ends at the first closing mark outside its strings and braces. */
function endOfTag(text: string, start: number, closing: string): number {
  const marks = closing === '#}' ? /#\}/g : /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|%\}|[{}]/gs;
  marks.lastIndex = start + 2;
  let depth = 0;
  for (const { 0: mark, index } of text.matchAll(marks)) {
    if (depth === 0 && text.startsWith(closing, index)) return index + 2;
    depth += mark === '{' ? 1 : mark === '}' ? -1 : 0;
  }
  return text.length;
}

/** The inside of a tag, without its marks. */
export const wordsOf = (tag: string): string => tag.replace(/^..[-+]?|[-+]?..$/gs, '').trim();

export function partsOf(text: string): Part[] {
  const parts: Part[] = [];
  const open: (Block & { readonly captures: boolean })[] = [];
  const add = (kind: Part['kind'], start: number, end: number): void => {
    if (!open.at(-1)?.captures && /\S/.test(text.slice(start, end)))
      parts.push({ kind, start, end, block: open.at(-1) });
  };
  const enter = (opening: string): void => {
    const { repeats = false, captures = false } = open.at(-1) ?? {};
    open.push({ opening, repeats: repeats || /^for\b/.test(opening), captures: captures || CAPTURES.test(opening) });
  };
  let [at, isRaw] = [0, false];
  for (;;) {
    const openings = isRaw ? /\{%(?=[-+]?\s*endraw\b)/g : /\{[{%#]/g;
    openings.lastIndex = at;
    const tag = openings.exec(text);
    add('text', at, tag?.index ?? text.length);
    if (!tag) return parts;
    at = endOfTag(text, tag.index, CLOSINGS[tag[0]] ?? '');
    const words = wordsOf(text.slice(tag.index, at));
    if (tag[0] === '{{' && !/^config\s*\(/.test(words)) add('output', tag.index, at);
    if (tag[0] !== '{%') continue;
    isRaw = words === 'raw';
    if (/^(?:el(?:se|if)|end(?:if|for|set|macro|call|filter|test|docs|materialization))\b/.test(words)) open.pop();
    if (/^(?:if|for|else|elif)\b/.test(words) || CAPTURES.test(words)) enter(words);
    // A macro prints what a `call` encloses, as a rule.
    if (/^end(?:call|filter)\b/.test(words)) add('output', tag.index, at);
  }
}
