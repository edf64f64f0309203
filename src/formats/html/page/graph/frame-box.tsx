import type { JSX } from 'preact';
import { at } from '../../../../support/collections.js';
import type { Chart } from './cards.js';
import { caption, differenceText, scansText, workText } from './frame-text.js';
import type { Frame } from './frames.js';
import { pixels, type Rect } from './geometry.js';
import { classes, isAllLit, type Look, shortName } from './look.js';

/** Roughly, in a frame's title. */
const CHARACTER_WIDTH = 8;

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
  const definition = at(look.definitions, frame.definition);
  const flags = frame.steps.flatMap(({ index }) => look.flags.get(index) ?? []).filter(({ kind }) => kind !== 'minor');
  const kind = flags[0]?.kind;
  const isLit = frame.steps.some(({ index }) => look.lit.has(index));
  const [label, scans] = [caption(frame, chart), scansText(frame, chart)];
  const difference = isFolded ? differenceText(frame, chart) : '';
  const isCrowded = (shortName(definition) + label).length * CHARACTER_WIDTH > rect.width;
  const isOutlined = isFolded ? isLit : isAllLit(frame, look);
  const tone = frame.copy === undefined ? 'shared' : (isFolded || label !== '') && kind;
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
        title={`${definition.name} ${label}\n${scans}\n${difference}`}
        onClick={onFold}
      >
        <span class="title">
          <span class="twisty" />
          <span class="owner">{shortName(definition)}</span>
          {!isFolded && <span class="caption">{isCrowded ? label.replace(/^copy |,.*| by its.*/g, '') : label}</span>}
        </span>
        {isFolded && (
          <>
            <span class="caption">{label || definition.kind}</span>
            <span class="brief">{workText(frame)}</span>
            {kind && <span class={`badge ${kind}`}>{kind === 'found' ? '!' : `${flags.length} ${kind}`}</span>}
            <span class="brief">{scans}</span>
            {difference && <span class="brief difference">{difference}</span>}
          </>
        )}
      </button>
    </div>
  );
}
