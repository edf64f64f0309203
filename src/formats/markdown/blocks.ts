// GitHub's Markdown, written so that users' text stays text. Only in code does GitHub see no mention, link or HTML.
import { inert, oneLine } from '../../support/text.js';

/** Longer than any run of backticks in `text`, so that nothing can close it early. */
function ticksFor(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

export function fenced(text: string, language: string): string {
  const fence = ticksFor(text, 3);
  return text && `${fence}${language}\n${inert(text).trimEnd()}\n${fence}\n\n`;
}

export function code(text: string): string {
  const ticks = ticksFor(text, 1);
  const padding = ticks.length > 1 ? ' ' : '';
  return ticks + padding + oneLine(text) + padding + ticks;
}

/** For the title of `folded`, which is HTML. */
export function codeElement(text: string): string {
  return `<code>${oneLine(text).replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`)}</code>`;
}

export function folded(title: string, block: string): string {
  return block && `<details><summary>${title}</summary>\n\n${block}</details>\n\n`;
}

const PLAIN_WORD = /^\(?(?:\p{L}+(?:['-]\p{L}+)*|\d+(?:[.,]\d+)*%?|\p{L}[\p{L}\d]{0,5})\)?[.,;:]?$/u;

/** The words, but what stands in parentheses stays together, as it may be one piece of SQL. */
function phrasesOf(text: string): string[][] {
  const phrases: string[][] = [];
  let depth = 0;
  for (const word of text.split(' ').filter(Boolean)) {
    if (depth > 0) phrases.at(-1)?.push(word);
    else phrases.push([word]);
    depth = Math.max(0, depth + word.split('(').length - word.split(')').length);
  }
  return phrases;
}

/** A sentence that may hold users' names or SQL. Whatever is not a plain word or number becomes code. */
export function prose(text: string): string {
  const runs: { isPlain: boolean; words: string[] }[] = [];
  for (const words of phrasesOf(oneLine(text))) {
    const [isPlain, last] = [words.every((word) => PLAIN_WORD.test(word)), runs.at(-1)];
    if (last?.isPlain === isPlain) last.words.push(...words);
    else runs.push({ isPlain, words });
  }
  const asCode = (words: string): string =>
    words.replace(
      /^(.+?)([.,;:]?)$/s,
      (_, body: string, stop: string) => code(/^`[^`]+`$/.test(body) ? body.slice(1, -1) : body) + stop,
    );
  return runs.map(({ isPlain, words }) => (isPlain ? words.join(' ') : asCode(words.join(' ')))).join(' ');
}

/** GitHub refuses a comment of over 65,536 characters. This leaves room for what a workflow puts around it. */
export const MAX_COMMENT_LENGTH = 60_000;

/** The first `length` characters or so, and a mark that there were more. */
export function clipped(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).replace(/[\ud800-\udbff]$/, '')}…` : text;
}

/** As many of the first blocks as fit in `room`. A block is never cut, since that could leave code open. */
export function fitting(blocks: readonly string[], room: number): string[] {
  let used = 0;
  return blocks.filter(({ length }) => {
    used += length;
    return used <= room;
  });
}
