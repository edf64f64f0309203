import { select } from 'd3-selection';
import { zoom, zoomIdentity, zoomTransform } from 'd3-zoom';
import type { RefObject } from 'preact';
import { useLayoutEffect, useMemo } from 'preact/hooks';
import { scaleToFit } from './folds.js';
import type { Rect, Size } from './geometry.js';

const MARGIN = 40;

export interface Zoom {
  by(factor: number): void;
  /** In pixels of the screen. */
  pan(right: number, down: number): void;
  /** Shows the whole picture, or if that would take a scale below `least`, as many of `wanted` as fit with the first. */
  fit(picture: Size, least?: number, wanted?: readonly Rect[]): void;
  /** Pans no further than it takes to bring the nearest of these into view. */
  reveal(elements: readonly Element[]): void;
}

/** The rectangle around the first of `rects`, and around each further one that keeps it within `room`. */
function gathered(rects: readonly Rect[], room: Size): Rect {
  return rects.reduce(
    (all, next) => {
      const [left, top] = [Math.min(all.left, next.left), Math.min(all.top, next.top)];
      const width = Math.max(all.left + all.width, next.left + next.width) - left;
      const height = Math.max(all.top + all.height, next.top + next.height) - top;
      return width <= room.width && height <= room.height ? { left, top, width, height } : all;
    },
    rects[0] ?? { left: 0, top: 0, ...room },
  );
}

/** Lets the pointer pan and zoom `canvas` within `viewport`, and gives the means to do so from code. */
export function useZoom(viewport: RefObject<HTMLElement | null>, canvas: RefObject<HTMLElement | null>): Zoom {
  const behaviour = useMemo(() => zoom<HTMLElement, unknown>().scaleExtent([0.02, 2.5]).clickDistance(4), []);
  useLayoutEffect(() => {
    behaviour.on('zoom', () => {
      if (!viewport.current || !canvas.current) return;
      const { x, y, k } = zoomTransform(viewport.current);
      canvas.current.style.transform = `translate(${x}px, ${y}px) scale(${k})`;
    });
    if (viewport.current) select(viewport.current).call(behaviour).on('dblclick.zoom', null);
  }, [behaviour, viewport, canvas]);

  return useMemo(() => {
    const pan = (right: number, down: number): void => {
      if (!viewport.current) return;
      const { k } = zoomTransform(viewport.current);
      behaviour.translateBy(select(viewport.current), right / k, down / k);
    };
    return {
      pan,
      by: (factor) => viewport.current && behaviour.scaleBy(select(viewport.current), factor),
      fit(picture, least = 0, wanted = []) {
        if (!viewport.current) return;
        const room = viewport.current.getBoundingClientRect();
        const scale = Math.max(least, scaleToFit(picture, room));
        const centre = gathered(wanted, { width: room.width / scale, height: room.height / scale });
        const offset = (side: keyof Size, start: number): number => {
          const spare = room[side] - picture[side] * scale;
          const centred = room[side] / 2 - (start + centre[side] / 2) * scale;
          return spare >= 0 ? spare / 2 : Math.min(0, Math.max(spare, centred));
        };
        const transform = zoomIdentity.translate(offset('width', centre.left), offset('height', centre.top));
        behaviour.transform(select(viewport.current), transform.scale(scale));
      },
      reveal(elements) {
        if (!viewport.current) return;
        const room = viewport.current.getBoundingClientRect();
        const shift = (before: number, after: number): number =>
          before > 0 ? before + MARGIN : after < 0 ? Math.max(before, after - MARGIN) : 0;
        const shifts = elements.map((element): [number, number] => {
          const { left, right, top, bottom } = element.getBoundingClientRect();
          return [shift(room.left - left, room.right - right), shift(room.top - top, room.bottom - bottom)];
        });
        const [least] = shifts.sort((a, b) => Math.hypot(...a) - Math.hypot(...b));
        if (least) pan(...least);
      },
    };
  }, [behaviour, viewport]);
}
