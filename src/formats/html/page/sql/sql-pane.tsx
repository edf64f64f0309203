import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { Drawing, Excerpt, Stretch } from '../../../../report/drawing/drawing.js';
import { classes } from '../graph/look.js';
import { marked, tokenLines } from './tokens.js';

export interface SqlLight {
  /** Lit as whole lines. */
  readonly blocks: readonly Stretch[];
  /** Lit to the character. */
  readonly marks: readonly Stretch[];
}

interface Props {
  readonly drawing: Drawing;
  readonly light: SqlLight;
  /** Their first lines get a sign in the margin. */
  readonly flagged: readonly Stretch[];
  onLine(source: number, line: number): void;
}

export const covers = (stretch: Stretch, source: number, line: number): boolean =>
  stretch.source === source && stretch.line <= line && line <= stretch.endLine;

/** Where the rest of a line that wraps starts. */
const indentOf = (line: string): number => Math.min(24, line.replaceAll('\t', '    ').search(/\S|$/)) + 2;

function Lines({
  excerpt,
  source,
  drawing,
  light,
  flagged,
  onLine,
}: Props & { excerpt: Excerpt; source: number }): JSX.Element {
  const { statement } = drawing;
  const start = statement.source === source && statement.line === excerpt.firstLine ? statement.column - 1 : 0;
  const tokens = useMemo(() => tokenLines(excerpt.lines, start), [excerpt, start]);
  const lines = tokens.map((own, index) => {
    const line = excerpt.firstLine + index;
    const marks = light.marks
      .filter((mark) => covers(mark, source, line))
      .map(
        (mark) =>
          [mark.line < line ? 0 : mark.column - 1, mark.endLine > line ? Infinity : mark.endColumn - 1] as const,
      );
    const isLit = light.blocks.some((block) => covers(block, source, line));
    const isFlagged = flagged.some((place) => place.source === source && place.line === line);
    return (
      // biome-ignore lint/a11y: a shortcut for the pointer; the list above offers the same choices to the keyboard
      <div
        key={line}
        class={classes('line', isLit && 'lit', isFlagged && 'flagged')}
        data-line={line}
        onClick={() => getSelection()?.isCollapsed !== false && onLine(source, line)}
      >
        <code style={{ '--indent': `${indentOf(excerpt.lines[index] ?? '')}ch` }}>
          {marked(own, marks).map(({ text, kind, isMarked }) =>
            isMarked ? <mark class={kind}>{text}</mark> : kind ? <span class={kind}>{text}</span> : text,
          )}
        </code>
      </div>
    );
  });
  return <div class="excerpt">{lines}</div>;
}

/** The statement, and then what it reads from other files and cells. */
export function SqlPane(props: Props): JSX.Element {
  const pane = useRef<HTMLElement>(null);
  const clicked = useRef(false);
  useLayoutEffect(() => {
    const first = pane.current?.querySelector('.line.lit') ?? pane.current?.querySelector('mark')?.closest('.line');
    // Text that was just clicked must not jump away.
    if (first && pane.current && !clicked.current)
      pane.current.scrollTop += first.getBoundingClientRect().top - pane.current.getBoundingClientRect().top - 72;
    clicked.current = false;
  }, [props.light]);
  const onLine = (source: number, line: number): void => {
    clicked.current = true;
    props.onLine(source, line);
  };
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section ref={pane} class="sql" aria-label="SQL" tabIndex={0}>
      {props.drawing.sources.map(({ file, cell, excerpts }, source) => (
        <div key={`${cell} ${file}`} class="source">
          <h3 title={file}>
            <bdi>{cell === undefined ? file : `${file}, cell ${cell}`}</bdi>
          </h3>
          {excerpts.map((excerpt) => (
            <Lines key={excerpt.firstLine} {...props} onLine={onLine} excerpt={excerpt} source={source} />
          ))}
        </div>
      ))}
    </section>
  );
}
