// Every frame is laid out alone, and is then one node of the frame around it. The library's own frames leave large holes.
import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from '@dagrejs/dagre';
import { commonPrefix, groupBy } from '../../../../support/collections.js';
import type { Frame } from './frames.js';
import { type Rect, type Size, sizeOf } from './geometry.js';
import type { Arrow, Box } from './scene.js';

export const COLUMN_GAP = 40;
/** Shared branches cross one another, so the gap widens for each of them, up to a limit. */
const GAP_PER_SHARE = 6;
const WIDEST_GAP = 170;
const MARGIN = { side: 16, top: 16, bottom: 16 };
/** A frame's title stands at its top. */
const FRAME_PADDING = { side: 8, top: 28, bottom: 8 };
/** The room that is kept among a card's inputs for an arrow from outside the frame. */
const LANE = { width: 1, height: 12 };

export interface Route {
  /** These lead it past the members between its ends. */
  readonly bends: readonly Point[];
  /** The left edge of the column that it ends in. */
  readonly arrival: number;
}

/** The contents of one frame, or of the whole picture, measured from its own corner. */
export interface Block extends Size {
  /** By the id of a box, a frame, or an arrow that has a lane. */
  readonly rects: ReadonlyMap<string, Rect>;
  /** Of the arrows between its members. */
  readonly routes: ReadonlyMap<Arrow, Route>;
  readonly gap: number;
  readonly inner: ReadonlyMap<Frame, Block>;
}

/** The left and right edge of each column. Its members are flush on the right. */
function columnsOf(rects: readonly Rect[]): [number, number][] {
  return Array.from(
    groupBy(rects, ({ left, width }) => Math.round(left + width)),
    ([right, members]) => [members.reduce((least, { left }) => Math.min(least, left), right), right],
  );
}

/** How many frames hold both ends. */
const depthOf = ({ from, to }: Arrow): number => commonPrefix([from.path, to.path]).length;

/** `boxes` lie inside the same `depth` frames, and `arrows` are all that end at them. */
export function blockOf(boxes: readonly Box[], arrows: readonly Arrow[], depth: number): Block {
  const memberOf = (box: Box): string => box.path[depth]?.id ?? box.id;
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  const ending = groupBy(arrows, ({ to }) => memberOf(to));
  const inner = new Map<Frame, Block>();
  for (const [id, members] of groupBy(boxes, memberOf)) {
    const frame = members[0]?.path[depth];
    if (frame) inner.set(frame, blockOf(members, ending.get(id) ?? [], depth + 1));
    const size = frame ? inner.get(frame) : members[0] && sizeOf(members[0]);
    graph.setNode(id, { width: size?.width ?? 0, height: size?.height ?? 0 });
  }
  const own = arrows.filter((arrow) => depthOf(arrow) === depth);
  const fed = new Set(own.map(({ to }) => to.id));
  for (const arrow of arrows) {
    const { id, from, to } = arrow;
    if (depthOf(arrow) === depth) graph.setEdge(memberOf(to), memberOf(from), {});
    else if (to.path.length === depth && fed.has(to.id)) graph.setNode(id, { ...LANE }).setEdge(to.id, id, {});
  }
  const shares = own.filter(({ link }) => link.from.readers.length > 1).length;
  const gap = Math.min(WIDEST_GAP, COLUMN_GAP + GAP_PER_SHARE * shares);
  graph.setGraph({ rankdir: 'RL', rankalign: 'top', nodesep: 14, edgesep: 6, ranksep: gap });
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
  const columnAt = (x: number): number[] => columns.find(([left, right]) => left - 1 <= x && x <= right + 1) ?? [];
  const route = ({ from, to }: Arrow): Route => ({
    bends: (graph.edge(memberOf(to), memberOf(from)).points ?? [])
      .slice(1, -1)
      .reverse()
      .flatMap(({ x, y }) => columnAt(side + x).map((edge) => ({ x: edge, y: top + y }))),
    arrival: columnAt(rects.get(memberOf(to))?.left ?? 0)[0] ?? 0,
  });
  const { width = 0, height = 0 } = graph.graph();
  const routes = new Map(own.map((arrow) => [arrow, route(arrow)]));
  return { width: width + 2 * side, height: height + top + bottom, rects, routes, gap, inner };
}
