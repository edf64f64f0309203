// Where each box, frame and arrow lies. Rows flow from left to right, and down each card.
// Every frame is laid out alone, and is then one node of the frame around it. The library's own frames leave large holes.
import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from '@dagrejs/dagre';
import { commonPrefix, groupBy } from '../../../../support/collections.js';
import { doesWork } from './describe.js';
import type { Step } from './flow.js';
import type { Frame } from './frames.js';
import type { Arrow, Box, Scene } from './scene.js';

export interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Rect extends Size {
  readonly left: number;
  readonly top: number;
}

export interface Picture extends Size {
  readonly boxes: readonly (readonly [Box, Rect])[];
  /** Those that are not folded, outer ones first. */
  readonly frames: readonly (readonly [Frame, Rect])[];
  /** Each with its SVG path. */
  readonly arrows: readonly (readonly [Arrow, string])[];
}

const BOX_WIDTH = 236;
const FOLDED_HEIGHT = 100;
const CARD_PADDING = 4;
const COLUMN_GAP = 40;
/** Shared branches cross one another, so the gap widens for each of them, up to a limit. */
const GAP_PER_SHARE = 6;
const WIDEST_GAP = 170;
const MARGIN = { side: 16, top: 16, bottom: 16 };
/** A frame's title stands at its top. */
const FRAME_PADDING = { side: 8, top: 28, bottom: 8 };

export const heightOf = (step: Step): number => (step.pruning ? 52 : doesWork(step) ? 36 : 20);
const heightOfAll = (steps: readonly Step[]): number => steps.reduce((sum, step) => sum + heightOf(step), 0);

const sizeOf = ({ card }: Box): Size => ({
  width: BOX_WIDTH,
  height: card ? heightOfAll(card.steps) + 2 * CARD_PADDING : FOLDED_HEIGHT,
});

/** How far below its box's top the middle of a step lies. */
function portOf({ card }: Box, step: Step): number {
  if (!card) return FOLDED_HEIGHT / 2;
  return CARD_PADDING + heightOfAll(card.steps.slice(0, card.steps.indexOf(step))) + heightOf(step) / 2;
}

/** The contents of one frame, or of the whole picture, measured from its own corner. */
interface Block extends Size {
  readonly rects: Map<string, Rect>;
  /** For each arrow between its members, the points that lead it past the others. */
  readonly routes: Map<Arrow, Point[]>;
  readonly gap: number;
  readonly inner: ReadonlyMap<Frame, Block>;
}

const memberAt = (box: Box, depth: number): string => box.path[depth]?.id ?? box.id;

function blockOf(boxes: readonly Box[], arrows: readonly Arrow[], depth: number): Block {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  const within = groupBy(arrows, ({ from, to }) => commonPrefix([from.path, to.path])[depth]);
  const inner = new Map<Frame, Block>();
  for (const [id, members] of groupBy(boxes, (box) => memberAt(box, depth))) {
    const frame = members[0]?.path[depth];
    if (frame) inner.set(frame, blockOf(members, within.get(frame) ?? [], depth + 1));
    const size = frame ? inner.get(frame) : members[0] && sizeOf(members[0]);
    graph.setNode(id, { width: size?.width ?? 0, height: size?.height ?? 0 });
  }
  const own = within.get(undefined) ?? [];
  const shares = own.filter(({ link }) => link.from.readers.length > 1).length;
  const gap = Math.min(WIDEST_GAP, COLUMN_GAP + GAP_PER_SHARE * shares);
  graph.setGraph({ rankdir: 'RL', rankalign: 'top', nodesep: 14, edgesep: 6, ranksep: gap });
  for (const { from, to } of own) graph.setEdge(memberAt(to, depth), memberAt(from, depth), {});
  // Inputs keep the order of the steps that read them, which the library's reordering knows nothing of.
  layout(graph, { disableOptimalOrderHeuristic: true, useDynamic: false });

  const { side, top, bottom } = depth > 0 ? FRAME_PADDING : MARGIN;
  const rects = new Map(
    graph.nodes().map((id): [string, Rect] => {
      const { x = 0, y = 0, width, height } = graph.node(id);
      return [id, { left: side + x - width / 2, top: top + y - height / 2, width, height }];
    }),
  );
  const columns = columnsOf([...rects.values()]);
  const route = ({ from, to }: Arrow): Point[] =>
    (graph.edge(memberAt(to, depth), memberAt(from, depth)).points ?? [])
      .slice(1, -1)
      .reverse()
      .flatMap(
        ({ x, y }) =>
          columns
            .find(([left, right]) => left <= side + x && side + x <= right)
            ?.map((edge) => ({ x: edge, y: top + y })) ?? [],
      );
  const { width = 0, height = 0 } = graph.graph();
  const routes = new Map(own.map((arrow) => [arrow, route(arrow)]));
  return { width: width + 2 * side, height: height + top + bottom, rects, routes, gap, inner };
}

/** The left and right edge of each column. Its members are flush on the right. */
function columnsOf(rects: readonly Rect[]): [number, number][] {
  return Array.from(
    groupBy(rects, ({ left, width }) => Math.round(left + width)),
    ([right, members]) => [members.reduce((least, { left }) => Math.min(least, left), right), right],
  );
}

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
  const routes = new Map<Arrow, { points: Point[]; gap: number }>();
  const frames: [Frame, Rect][] = [];
  const rectOf = ({ id }: Box | Frame): Rect => rects.get(id) ?? { left: 0, top: 0, width: 0, height: 0 };
  const place = (block: Block, left: number, top: number): void => {
    for (const [id, rect] of block.rects) rects.set(id, { ...rect, left: left + rect.left, top: top + rect.top });
    for (const [arrow, points] of block.routes)
      routes.set(arrow, { points: points.map(({ x, y }) => ({ x: left + x, y: top + y })), gap: block.gap });
    for (const [frame, inner] of block.inner) {
      frames.push([frame, rectOf(frame)]);
      place(inner, rectOf(frame).left, rectOf(frame).top);
    }
  };
  place(whole, 0, 0);
  const arrows = scene.arrows.map((arrow) => {
    const { from, to, link } = arrow;
    const [source, target] = [rectOf(from), rectOf(to)];
    const y = target.top + portOf(to, link.to);
    const entry = rectOf(to.path[commonPrefix([from.path, to.path]).length] ?? to);
    const start = { x: source.left + source.width, y: source.top + portOf(from, link.from) };
    const { points: bends = [], gap = COLUMN_GAP } = routes.get(arrow) ?? {};
    const points = [start, ...bends, { x: entry.left - 6, y }, { x: target.left - 1, y }];
    return [arrow, pathThrough(points, gap)] as const;
  });
  return {
    width: whole.width,
    height: whole.height,
    boxes: scene.boxes.map((box) => [box, rectOf(box)]),
    frames,
    arrows,
  };
}
