// Where each box, frame and arrow lies. Rows flow from left to right, and down each card.
import type { Point } from '@dagrejs/dagre';
import { type Block, blockOf, COLUMN_GAP, type Route } from './block.js';
import type { Frame } from './frames.js';
import { portOf, type Rect, type Size } from './geometry.js';
import type { Arrow, Box, Scene } from './scene.js';

export interface Picture extends Size {
  readonly boxes: readonly (readonly [Box, Rect])[];
  /** Those that are not folded, outer ones first. */
  readonly frames: readonly (readonly [Frame, Rect])[];
  /** Each with its SVG path. */
  readonly arrows: readonly (readonly [Arrow, string])[];
}

/** An arrow ends level, for this far at least. */
const HEAD = 7;

/** Runs level for as long as it can, and changes height only in the gap between two columns. */
function pathThrough([first, ...rest]: readonly Point[], gap: number): string {
  if (!first) return '';
  const pieces = rest.map(({ x, y }, index) => {
    const last = rest[index - 1] ?? first;
    const start = Math.max(last.x, x - gap);
    const reach = Math.max(Math.abs(x - start), COLUMN_GAP) / 2;
    return y === last.y ? `H${x}` : `H${start}C${start + reach},${last.y} ${x - reach},${y} ${x},${y}`;
  });
  return `M${first.x},${first.y}${pieces.join('')}`;
}

export function pictureOf(scene: Scene): Picture {
  const whole = blockOf(scene.boxes, scene.arrows, 0);
  const rects = new Map<string, Rect>();
  const routes = new Map<Arrow, Route & { gap: number }>();
  const frames: [Frame, Rect][] = [];
  const rectOf = ({ id }: Box | Frame): Rect => rects.get(id) ?? { left: 0, top: 0, width: 0, height: 0 };
  const place = ({ gap, ...block }: Block, left: number, top: number): void => {
    for (const [id, rect] of block.rects) rects.set(id, { ...rect, left: left + rect.left, top: top + rect.top });
    for (const [arrow, { bends, arrival }] of block.routes)
      routes.set(arrow, {
        bends: bends.map(({ x, y }) => ({ x: left + x, y: top + y })),
        arrival: left + arrival,
        gap,
      });
    for (const [frame, inner] of block.inner) {
      frames.push([frame, rectOf(frame)]);
      place(inner, rectOf(frame).left, rectOf(frame).top);
    }
  };
  place(whole, 0, 0);
  const pathOf = (arrow: Arrow): string => {
    const { id, from, to, link } = arrow;
    const [source, target, lane] = [rectOf(from), rectOf(to), rects.get(id)];
    const { bends = [], arrival = target.left, gap = COLUMN_GAP } = routes.get(arrow) ?? {};
    const start = { x: source.left + source.width, y: source.top + portOf(from, link.from) };
    const y = target.top + portOf(to, link.to);
    const level = lane ? lane.top + lane.height / 2 : y;
    const inside = lane
      ? [
          { x: lane.left, y: level },
          { x: target.left - HEAD, y },
        ]
      : [];
    return pathThrough([start, ...bends, { x: arrival - HEAD, y: level }, ...inside, { x: target.left - 1, y }], gap);
  };
  return {
    width: whole.width,
    height: whole.height,
    boxes: scene.boxes.map((box) => [box, rectOf(box)]),
    frames,
    arrows: scene.arrows.map((arrow) => [arrow, pathOf(arrow)]),
  };
}
