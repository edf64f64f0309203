import type { JSX } from 'preact';
import { at, groupBy } from '../../../../support/collections.js';
import { counted, listed } from '../../../../support/text.js';
import { pixels } from './card-box.js';
import type { Chart } from './cards.js';
import type { Frame } from './frames.js';
import type { Rect } from './layout.js';
import { classes, isAllLit, type Look } from './look.js';

function caption(frame: Frame, { frames, plan }: Chart): string {
  if (frame.copy === undefined) return 'shared, runs once';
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

/** The largest first. */
function scansText({ steps }: Frame, { plan }: Chart): string {
  const sizeOf = (index: number): number => plan.operators[index]?.bytes ?? 0;
  const scans = steps.filter(({ role }) => role === 'scan').sort((a, b) => sizeOf(b.index) - sizeOf(a.index));
  const tables = new Set(scans.map(({ brief }) => brief));
  return scans.length > 0 ? `${counted(scans.length, 'scan')}: ${listed([...tables])}` : 'no scan of its own';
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
            <span class="work">
              <span class="brief">{workText(frame)}</span>
              {kind && <span class={`badge ${kind}`}>{kind === 'found' ? '!' : `${flags.length} ${kind}`}</span>}
            </span>
            <span class="brief">{scans}</span>
          </>
        )}
      </button>
    </div>
  );
}
