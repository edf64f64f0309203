// Where each box, frame and arrow lies. The result is on top, as in the plan's text.
import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from '@dagrejs/dagre';
import { groupBy } from '../../../../support/collections.js';
import { type Arrow, type Box, type Chart, sceneOf } from './cards.js';
import { doesWork } from './describe.js';
import type { Step } from './flow.js';
import type { Frame } from './frames.js';

export interface Rect {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Picture extends Size {
  readonly boxes: readonly (readonly [Box, Rect])[];
  /** Those that are not folded, outer ones first. */
  readonly frames: readonly (readonly [Frame, Rect])[];
  readonly arrows: readonly (readonly [Arrow, string])[];
}

const BOX_WIDTH = 224;
const FOLDED_HEIGHT = 88;
const CARD_PADDING = 8;
const RANK_GAP = 30;
/** The space inside a frame's edge. Its title stands in that at the top. */
const FRAME_PADDING = { side: 10, top: 30, bottom: 12 };

/** Below this, text is too small to read. */
export const LEGIBLE_SCALE = 0.7;
/** More boxes than this never fit a screen, so there is no need to lay them out to see. */
const MOST_BOXES_AT_FIRST = 40;

export const heightOf = (step: Step): number => (doesWork(step) ? 36 : 20);

function around(rects: readonly Rect[]): Rect {
  const least = (edge: (rect: Rect) => number): number =>
    rects.reduce((min, rect) => Math.min(min, edge(rect)), Infinity);
  const [left, top] = [least((rect) => rect.left), least((rect) => rect.top)];
  const [right, bottom] = [-least((rect) => -rect.left - rect.width), -least((rect) => -rect.top - rect.height)];
  return { left, top, width: right - left, height: bottom - top };
}

/** Leaves each point straight up or down, as a plan is read. */
function curve([first, ...rest]: readonly Point[]): string {
  if (!first) return '';
  const pieces = rest.map(({ x, y }, index) => {
    const last = rest[index - 1] ?? first;
    const middle = (last.y + y) / 2;
    return `C${last.x},${middle} ${x},${middle} ${x},${y}`;
  });
  return `M${first.x},${first.y}${pieces.join('')}`;
}

/** The library's own frames take far more room than their contents need, so each is drawn tight around those. */
function frameRects(boxes: readonly (readonly [Box, Rect])[]): [Frame, Rect][] {
  const rects: [Frame, Rect][] = [];
  const visit = (inside: typeof boxes, depth: number): Rect[] =>
    [...groupBy(inside, ([box]) => box.path[depth])].flatMap(([frame, members]) => {
      if (!frame) return members.map(([, rect]) => rect);
      const { left, top, width, height } = around(visit(members, depth + 1));
      const { side, top: above, bottom } = FRAME_PADDING;
      const rect = { left: left - side, top: top - above, width: width + 2 * side, height: height + above + bottom };
      rects.push([frame, rect]);
      return rect;
    });
  visit(boxes, 0);
  return rects.reverse();
}

export function pictureOf(chart: Chart, folded: ReadonlySet<string>): Picture {
  const scene = sceneOf(chart, folded);
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ compound: true });
  graph.setGraph({ nodesep: 16, edgesep: 10, ranksep: RANK_GAP, marginx: 16, marginy: 16, rankalign: 'top' });
  for (const { id, path, card } of scene.boxes) {
    const height = card ? card.steps.reduce((sum, step) => sum + heightOf(step), CARD_PADDING) : FOLDED_HEIGHT;
    graph.setNode(id, { width: BOX_WIDTH, height });
    for (const [depth, frame] of path.entries()) {
      if (!graph.hasNode(frame.id)) graph.setNode(frame.id, { width: 0, height: 0 });
      graph.setParent(path[depth + 1]?.id ?? id, frame.id);
    }
  }
  for (const { from, to, isShared } of scene.arrows) graph.setEdge(to, from, { weight: isShared ? 1 : 3 });
  layout(graph);
  const rectOf = (id: string): Rect => {
    const { x = 0, y = 0, width, height } = graph.node(id);
    return { left: x - width / 2, top: y - height / 2, width, height };
  };
  const boxes = scene.boxes.map((box) => [box, rectOf(box.id)] as const);
  const arrows = scene.arrows.map((arrow) => {
    const [from, to] = [rectOf(arrow.from), rectOf(arrow.to)];
    const between = (graph.edge(arrow.to, arrow.from).points ?? []).slice(1, -1).reverse();
    const towards = (rect: Rect, { x }: Point): number =>
      Math.min(Math.max(x, rect.left + 0.25 * rect.width), rect.left + 0.75 * rect.width);
    const start = { x: from.left + from.width / 2, y: from.top };
    const bends = between.filter(({ y }) => y < start.y - RANK_GAP && y > to.top + to.height + RANK_GAP);
    return [
      arrow,
      curve([start, ...bends, { x: towards(to, bends.at(-1) ?? start), y: to.top + to.height + 1 }]),
    ] as const;
  });
  const { width = 0, height = 0 } = graph.graph();
  return { width, height, boxes, frames: frameRects(boxes), arrows };
}

export const scaleToFit = (picture: Size, room: Size): number =>
  Math.min(1, room.width / picture.width, room.height / picture.height);

/** The frames at `depth` and below that have more than one card. */
export function foldedFrom({ cards }: Chart, depth: number): Set<string> {
  const members = groupBy(
    cards.flatMap(({ path }) => path.slice(depth)),
    ({ id }) => id,
  );
  return new Set([...members].flatMap(([id, { length }]) => (length > 1 ? id : [])));
}

/** Folds from the inside out, until the plan can be read in `room` or there is no more to fold. */
export function firstFolds(chart: Chart, room: Size): Set<string> {
  const deepest = chart.cards.reduce((most, { path }) => Math.max(most, path.length), 0);
  for (let depth = deepest; depth > 0; depth--) {
    const folded = foldedFrom(chart, depth);
    const isFew = sceneOf(chart, folded).boxes.length <= MOST_BOXES_AT_FIRST;
    if (isFew && scaleToFit(pictureOf(chart, folded), room) >= LEGIBLE_SCALE) return folded;
  }
  return foldedFrom(chart, 0);
}
