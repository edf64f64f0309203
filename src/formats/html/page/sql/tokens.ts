// SQL as coloured pieces of text, line by line. The library gives a tree, so no HTML is ever parsed.
import sql from 'highlight.js/lib/languages/sql';
import { createLowlight, type LanguageFn } from 'lowlight';

export interface Token {
  readonly text: string;
  readonly kind: string;
}

/** Standard SQL, with Spark's quotes and dbt's Jinja. */
const sparkSql: LanguageFn = (library) => {
  const standard = sql(library);
  const escapes = [library.BACKSLASH_ESCAPE];
  const own = [
    { scope: 'comment', begin: /\{#/, end: /#\}/ },
    { scope: 'template', begin: /\{\{/, end: /\}\}/ },
    { scope: 'template', begin: /\{%/, end: /%\}/ },
    { scope: 'name', begin: /`/, end: /`/ },
    { scope: 'string', begin: /'/, end: /'/, contains: escapes },
    { scope: 'string', begin: /"/, end: /"|$/, contains: escapes },
  ];
  return { ...standard, contains: [...own, ...standard.contains] };
};

const lowlight = createLowlight({ sql: sparkSql });
type Node = ReturnType<typeof lowlight.highlight>['children'][number];

function flattened(node: Node, kind: string): Token[] {
  if (node.type === 'text') return [{ text: node.value, kind }];
  return node.type === 'element'
    ? node.children.flatMap((child) => flattened(child, `${node.properties.className}`))
    : [];
}

/** The SQL starts at offset `start`. What stands before, such as a program's opening quote, is left plain. */
export function tokenLines(lines: readonly string[], start: number): Token[][] {
  const text = lines.join('\n');
  const coloured = lowlight.highlight('sql', text.slice(start), { prefix: 'sql-' }).children;
  const result: Token[][] = [[]];
  for (const token of [{ text: text.slice(0, start), kind: '' }, ...coloured.flatMap((node) => flattened(node, ''))]) {
    for (const [index, piece] of token.text.split('\n').entries()) {
      if (index > 0) result.push([]);
      if (piece) result.at(-1)?.push({ ...token, text: piece });
    }
  }
  return result;
}

/** Cuts tokens at the ends of `marks`, which are offsets, and says of each piece whether it lies in one. */
export function marked(
  tokens: readonly Token[],
  marks: readonly (readonly [number, number])[],
): (Token & { isMarked: boolean })[] {
  let offset = 0;
  return tokens.flatMap(({ text, kind }) => {
    const start = offset;
    offset += text.length;
    const inside = marks.flat().filter((cut) => cut > start && cut < offset);
    const cuts = [...new Set([start, ...inside])].sort((a, b) => a - b);
    return cuts.map((from, index) => ({
      text: text.slice(from - start, (cuts[index + 1] ?? offset) - start),
      kind,
      isMarked: marks.some(([first, end]) => first <= from && from < end),
    }));
  });
}
