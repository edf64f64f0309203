import type { JSX } from 'preact';
import { at, groupBy } from '../../../../support/collections.js';
import { counted, listed } from '../../../../support/text.js';
import { pixels } from './card-box.js';
import type { Chart } from './cards.js';
import { feeders, type Step } from './flow.js';
import type { Frame } from './frames.js';
import type { Rect } from './layout.js';
import { classes, isAllLit, type Look } from './look.js';

function caption(frame: Frame, { frames, plan }: Chart): string {
  if (frame.copy === undefined) return 'shared by its readers';
  const copies = frames.filter(({ definition, copy }) => definition === frame.definition && copy !== undefined);
  if (copies.length === 1) return '';
  const line = plan.copies[frame.copy]?.reference?.line;
  return `copy ${copies.indexOf(frame) + 1} of ${copies.length}${line === undefined ? '' : `, line ${line}`}`;
}

function workText({ steps }: Frame): string {
  const roles = groupBy(steps, ({ role }) => role);
  const counts = (['join', 'aggregate', 'window'] as const).flatMap((role) =>
    roles.has(role) ? counted(roles.get(role)?.length ?? 0, role) : [],
  );
  return counts.join(', ') || counted(steps.length, 'operator');
}

/** Its own scans, or if it has none, the tables whose shared rows it reads. The largest come first. */
function scansText({ steps }: Frame, { plan }: Chart): string {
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

interface Props {
  readonly frame: Frame;
  readonly rect: Rect;
  readonly chart: Chart;
  readonly look: Look;
  readonly isFolded: boolean;
  onFold(): void;
}

/** Open, it lies behind its cards. Folded, it stands for them and says what they do. */
export function FrameBox({ frame, rect, chart, look, isFolded, onFold }: Props): JSX.Element {
  const { name, kind: kindOfDefinition } = at(look.definitions, frame.definition);
  const flags = frame.steps.flatMap(({ index }) => look.flags.get(index) ?? []).filter(({ kind }) => kind !== 'minor');
  const kind = flags[0]?.kind;
  const isLit = frame.steps.some(({ index }) => look.lit.has(index));
  const [label, scans] = [caption(frame, chart), scansText(frame, chart)];
  const isOutlined = isFolded ? isLit : isAllLit(frame, look);
  const tone = frame.copy === undefined ? 'shared' : kind;
  return (
    <div
      id={frame.id}
      class={classes(isFolded ? 'box folded' : 'frame', tone, isLit && 'lit', isOutlined && 'outlined')}
      style={pixels(rect)}
    >
      <button
        type="button"
        tabIndex={-1}
        class="handle"
        aria-expanded={!isFolded}
        title={`${name} ${label}\n${scans}`}
        onClick={onFold}
      >
        <span class="title">
          <span class="twisty" />
          <span class="owner">{name}</span>
          {!isFolded && <span class="caption">{label}</span>}
        </span>
        {isFolded && (
          <>
            <span class="caption">{label || kindOfDefinition}</span>
            <span class="brief">{workText(frame)}</span>
            {kind && <span class={`badge ${kind}`}>{kind === 'found' ? '!' : `${flags.length} ${kind}`}</span>}
            <span class="brief">{scans}</span>
          </>
        )}
      </button>
    </div>
  );
}
