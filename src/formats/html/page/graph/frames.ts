// The frames around the copies of CTEs and views. Work that several copies share stands in none of them, but in a
// frame of its own.
import type { DrawnPlan } from '../../../../report/drawing/drawing.js';
import { at, commonPrefix, groupBy } from '../../../../support/collections.js';
import { doesWork } from './describe.js';
import type { Step } from './flow.js';

export interface Frame {
  readonly id: string;
  readonly definition: number;
  /** Absent for shared work. */
  readonly copy: number | undefined;
  readonly steps: Step[];
}

/** The frames that hold a step, outermost first. */
export type Path = readonly Frame[];

/** In a plan of this many steps, a large CTE gets a frame though it is read once, so that it can be folded. */
const LARGE_PLAN = 50;
const LARGE_COPY = 10;
const MOST_OF_PARENT = 0.75;

export function copiesHolding({ operators, copies }: DrawnPlan, operator: number): number[] {
  const path: number[] = [];
  for (let copy = operators[operator]?.copy; copy !== undefined; copy = copies[copy]?.parent) path.push(copy);
  return path.reverse();
}

/** For each step, the copies around it that deserve a frame. */
function framedCopies(plan: DrawnPlan, steps: readonly Step[], isNotable: (definition: number) => boolean): number[][] {
  const paths = steps.map(({ index }) => copiesHolding(plan, index));
  const sizes = groupBy(paths.flat(), Number);
  return paths.map((path) => {
    let around = steps.length;
    return path.filter((copy) => {
      const size = sizes.get(copy)?.length ?? 0;
      const isLarge = steps.length >= LARGE_PLAN && size >= LARGE_COPY && size <= MOST_OF_PARENT * around;
      const isFramed = isLarge || isNotable(at(plan.copies, copy).definition);
      if (isFramed) around = size;
      return isFramed;
    });
  });
}

class Frames {
  private readonly known = new Map<string, Frame>();

  /** Rows must not come back to a frame that they have left, so shared work stays out of those in `left`. */
  add(path: Path, definition: number, copy: number | undefined, left: ReadonlySet<Frame>): Path {
    for (let id = `${path.at(-1)?.id ?? 'frame'}/${copy ?? `shared${definition}`}`; ; id += '+') {
      const frame = this.known.get(id) ?? { id, definition, copy, steps: [] };
      this.known.set(id, frame);
      if (copy !== undefined || !left.has(frame)) return [...path, frame];
    }
  }
}

export function framesOf(
  plan: DrawnPlan,
  steps: readonly Step[],
  isNotable: (definition: number) => boolean,
): Map<Step, Path> {
  const frames = new Frames();
  const framed = framedCopies(plan, steps, isNotable);
  const copiesOf = new Map(steps.map((step, position) => [step, at(framed, position)]));
  /** For each step, the path that stands for each leading part of its copies, from none of them to all. */
  const stages = new Map<Step, readonly Path[]>();
  const pathOf = (step: Step): Path => stages.get(step)?.at(-1) ?? [];
  /** The frames that lie beyond a step, on the way to the result. */
  const beyond = new Map<Step, Frame[]>();
  for (const step of steps) {
    const left = new Set(step.readers.flatMap(({ to }) => beyond.get(to) ?? []));
    const own = copiesOf.get(step) ?? [];
    const owner = (step.readers.find(({ reuse }) => reuse === undefined) ?? step.readers[0])?.to;
    const depth = commonPrefix([own, (owner && copiesOf.get(owner)) ?? []]).length;
    const paths = ((owner && stages.get(owner)) ?? [[]]).slice(0, depth + 1);
    const readers = step.readers.map(({ to }) => pathOf(to));
    const common = commonPrefix([at(paths, -1), ...readers]);
    if (readers.length > 1 && common.length < at(paths, -1).length) {
      const { definition } = at(at(paths, -1), common.length);
      const isOfOne = step.readers.every(({ reuse = step.index }) =>
        copiesHolding(plan, reuse).some((copy) => plan.copies[copy]?.definition === definition),
      );
      paths[depth] = isOfOne ? frames.add(common, definition, undefined, left) : common;
    }
    for (const [position, copy] of own.slice(depth).entries()) {
      const outer = at(paths, -1);
      const isShared = position === 0 && readers.length > 1 && outer.length === common.length;
      paths.push(frames.add(outer, at(plan.copies, copy).definition, isShared ? undefined : copy, left));
    }
    stages.set(step, paths);
    beyond.set(step, [...left, ...readers.flat().filter((frame) => !pathOf(step).includes(frame))]);
    for (const frame of pathOf(step)) frame.steps.push(step);
  }
  // All that is left of a shared CTE's second copy may be its reader's filter.
  const isWorthIt = ({ steps: own, definition }: Frame): boolean =>
    own.some(doesWork) && (isNotable(definition) || own.length >= LARGE_COPY);
  const kept = new Set([...new Set(steps.flatMap(pathOf))].filter(isWorthIt));
  return new Map(steps.map((step) => [step, pathOf(step).filter((frame) => kept.has(frame))]));
}
