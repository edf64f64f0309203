import { stripVTControlCharacters } from 'node:util';

/** For output that goes to no terminal. */
export const DEFAULT_WIDTH = 120;

const lengthOf = (text: string): number => [...stripVTControlCharacters(text)].length;

/** SQL between backticks stays in one part, so that it can be pasted. */
function partsOf(text: string, gap: string): string[] {
  const parts: string[] = [];
  let isOpen = false;
  for (const piece of text.split(gap)) {
    parts.push(isOpen ? parts.pop() + gap + piece : piece);
    if (piece.split('`').length % 2 === 0) isOpen = !isOpen;
  }
  return parts;
}

/**
 * Breaks a line between its parts, which are words unless `gap` says otherwise. Later lines are indented by two more
 * than the first. A part that is too long stays whole, since it may be a path to click.
 */
export function wrapped(line: string, width: number, gap = ' '): string[] {
  if (line.length <= width) return [line];
  const indent = line.slice(0, line.length - line.trimStart().length);
  const [first = '', ...parts] = partsOf(line.trimStart(), gap);
  const lines: string[] = [];
  let current = indent + first;
  for (const part of parts) {
    if (lengthOf(current + gap + part) <= width) current += gap + part;
    else {
      lines.push(current);
      current = `${indent}  ${part}`;
    }
  }
  return [...lines, current];
}

export function cut(line: string, width: number): string {
  const characters = [...line];
  return characters.length > width ? `${characters.slice(0, width - 3).join('')}...` : line;
}
