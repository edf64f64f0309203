import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { Arrows } from './arrows.js';
import { CardBox } from './card-box.js';
import type { Chart } from './cards.js';
import { firstFolds, foldedFrom, LEGIBLE_SCALE, revealing } from './folds.js';
import { FrameBox } from './frame-box.js';
import { onGraphKey, ZOOM_STEP } from './keys.js';
import { pictureOf } from './layout.js';
import { classes, type Look } from './look.js';
import { type Box, sceneOf } from './scene.js';
import { useZoom } from './use-zoom.js';

/** What was folded or unfolded last, and where on the screen it was then. */
interface Pivot {
  readonly id: string;
  readonly rect: DOMRect;
}

export function Graph({ chart, look, label }: { chart: Chart; look: Look; label: string }): JSX.Element {
  const [viewport, canvas] = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)];
  const zoom = useZoom(viewport, canvas);
  const pivot = useRef<Pivot | undefined>(undefined);
  const [state, setState] = useState<{ chart: Chart; folded: ReadonlySet<string> }>();
  const picture = useMemo(() => state && pictureOf(sceneOf(state.chart, state.folded)), [state]);
  const find = (id: string): Element | null | undefined => canvas.current?.querySelector(`#${CSS.escape(id)}`);

  useLayoutEffect(() => {
    if (!viewport.current) return;
    const now = state?.chart === chart ? state.folded : firstFolds(chart, viewport.current.getBoundingClientRect());
    const folded = look.opened === undefined ? revealing(chart, now, look.lit) : now;
    if (folded !== state?.folded) setState({ chart, folded });
    else {
      const opened = canvas.current?.querySelector('.step[aria-pressed=true]');
      zoom.reveal(opened ? [opened] : [...(canvas.current?.querySelectorAll('.box.lit') ?? [])]);
    }
  }, [chart, look.lit]);

  useLayoutEffect(() => {
    const [last, element] = [pivot.current, pivot.current && find(pivot.current.id)];
    pivot.current = undefined;
    if (last && element) {
      const { right, top } = element.getBoundingClientRect();
      zoom.pan(last.rect.right - right, last.rect.top - top);
      element.querySelector<HTMLElement>('[aria-expanded]')?.focus({ preventScroll: true });
      zoom.reveal([element]);
    } else if (picture) {
      const isLit = ({ card, frame }: Box): boolean => (card ?? frame).steps.some(({ index }) => look.lit.has(index));
      const lit = picture.boxes.filter(([box]) => isLit(box));
      zoom.fit(
        picture,
        LEGIBLE_SCALE,
        (lit.length > 0 ? lit : picture.boxes.slice(0, 1)).map(([, rect]) => rect),
      );
    }
  }, [picture]);

  const fit = (): void => picture && zoom.fit(picture);
  const folding = (id: string): { isFolded: boolean; onFold(): void } => ({
    isFolded: state?.folded.has(id) ?? false,
    onFold() {
      const folded = new Set(state?.folded);
      if (!folded.delete(id)) folded.add(id);
      const rect = find(id)?.getBoundingClientRect();
      pivot.current = rect && { id, rect };
      setState({ chart, folded });
    },
  });
  const shown = state?.chart ?? chart;
  return (
    <div class="graph">
      <div
        ref={viewport}
        class={classes('viewport', look.lit.size > 0 && (look.opened === undefined ? 'dimmed' : 'twinned'))}
        role="application"
        aria-label={`${label}. Arrow keys move, Enter opens, plus and minus zoom.`}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the graph is one widget, with keys of its own
        tabIndex={0}
        onKeyDown={(event) => onGraphKey(event, event.currentTarget, zoom, fit)}
      >
        <div ref={canvas} class="canvas">
          {picture?.frames.map(([frame, rect]) => (
            <FrameBox key={frame.id} frame={frame} rect={rect} chart={shown} look={look} {...folding(frame.id)} />
          ))}
          {picture && <Arrows picture={picture} opened={look.opened} />}
          {picture?.boxes.map(([{ id, card, frame }, rect]) =>
            card ? (
              <CardBox key={id} card={card} rect={rect} chart={shown} look={look} {...folding(id)} />
            ) : (
              <FrameBox key={`folded ${id}`} frame={frame} rect={rect} chart={shown} look={look} {...folding(id)} />
            ),
          )}
        </div>
      </div>
      <div class="controls">
        {chart.frames.length > 0 && (
          <div class="joined">
            <button type="button" onClick={() => setState({ chart, folded: foldedFrom(chart, 0) })}>
              Fold all
            </button>
            <button type="button" onClick={() => setState({ chart, folded: new Set() })}>
              Unfold all
            </button>
          </div>
        )}
        <div class="joined">
          <button type="button" aria-label="Zoom out" onClick={() => zoom.by(1 / ZOOM_STEP)}>
            −
          </button>
          <button type="button" onClick={fit}>
            Fit
          </button>
          <button type="button" aria-label="Zoom in" onClick={() => zoom.by(ZOOM_STEP)}>
            +
          </button>
        </div>
      </div>
    </div>
  );
}
