// What a frame says of itself.
import { groupBy } from '../../../../support/collections.js';
import { counted, listed } from '../../../../support/text.js';
import type { Chart } from './cards.js';
import { conjunctsOf } from './describe.js';
import { feeders, type Step } from './flow.js';
import type { Frame } from './frames.js';

const MOST_COMPARED = 8;

const copiesLike = (frame: Frame, { frames }: Chart): Frame[] =>
  frames.filter(({ definition, copy }) => definition === frame.definition && copy !== undefined);

export function caption(frame: Frame, chart: Chart): string {
  if (frame.copy === undefined) return 'shared by its readers';
  const copies = copiesLike(frame, chart);
  if (copies.length === 1) return '';
  const line = chart.plan.copies[frame.copy]?.reference?.line;
  return `copy ${copies.indexOf(frame) + 1} of ${copies.length}${line === undefined ? '' : `, line ${line}`}`;
}

export function workText({ steps }: Frame): string {
  const roles = groupBy(steps, ({ role }) => role);
  const counts = (['join', 'aggregate', 'window'] as const).flatMap((role) =>
    roles.has(role) ? counted(roles.get(role)?.length ?? 0, role) : [],
  );
  return counts.join(', ') || counted(steps.length, 'operator');
}

/** Its own scans, or if it has none, the tables whose shared rows it reads. The largest come first. */
export function scansText({ steps }: Frame, { plan }: Chart): string {
  const sizeOf = ({ index }: Step): number => plan.operators[index]?.bytes ?? 0;
  const scansIn = (some: readonly Step[]): Step[] => some.filter(({ role }) => role === 'scan');
  const tables = (scans: Step[]): string =>
    listed([...new Set(scans.sort((a, b) => sizeOf(b) - sizeOf(a)).map(({ brief }) => brief))]);
  const [own, fed] = [scansIn(steps), scansIn(feeders(steps))];
  return own.length > 0
    ? `${counted(own.length, 'scan')}: ${tables(own)}`
    : fed.length > 0
      ? `from ${tables(fed)}`
      : '';
}

function conditionsOf({ steps }: Frame): string[] {
  const all = [...steps, ...feeders(steps)].reverse();
  return all.flatMap(({ name, role, brief, pruning }) =>
    conjunctsOf(name === 'Filter' && role === 'step' ? brief : (pruning ?? '')),
  );
}

/** The conditions on a copy's rows that some other copy lacks, which is most often why it is not shared. */
export function differenceText(frame: Frame, chart: Chart): string {
  const others = frame.copy === undefined ? [] : copiesLike(frame, chart).slice(0, MOST_COMPARED).map(conditionsOf);
  return [...new Set(conditionsOf(frame))].filter((part) => others.some((other) => !other.includes(part))).join(', ');
}
