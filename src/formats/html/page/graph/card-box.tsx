import type { JSX } from 'preact';
import { briefBytes } from '../../../../support/bytes.js';
import { at } from '../../../../support/collections.js';
import { counted } from '../../../../support/text.js';
import type { Card, Chart } from './cards.js';
import { doesWork } from './describe.js';
import { feeders, type Step } from './flow.js';
import { heightOf, pixels, type Rect } from './geometry.js';
import { classes, isAllLit, type Look } from './look.js';

function StepRow({ step, chart, look }: { step: Step; chart: Chart; look: Look }): JSX.Element {
  const { index, name, brief, role, pruning } = step;
  const { bytes } = at(chart.plan.operators, index);
  const flag = look.flags.get(index);
  const isScan = role === 'scan';
  const size = bytes === undefined ? '' : ` · ${briefBytes(BigInt(bytes))}`;
  return (
    <button
      type="button"
      tabIndex={-1}
      class={classes('step', role, doesWork(step) && 'tall', flag?.kind, look.lit.has(index) && 'lit')}
      style={{ height: `${heightOf(step)}px` }}
      aria-pressed={look.opened === index}
      title={`${name} ${brief}`}
      onClick={() => look.onOperator(index)}
    >
      <span class="name">{isScan ? brief : name}</span>
      <span class="brief">{isScan ? `${name}${size}` : brief}</span>
      {pruning && <span class="brief pruning">only {pruning}</span>}
      {flag && <span class="badge">{flag.badge}</span>}
    </button>
  );
}

interface Props {
  readonly card: Card;
  readonly rect: Rect;
  readonly chart: Chart;
  readonly look: Look;
  readonly isFolded: boolean;
  onFold(): void;
}

export function CardBox({ card, rect, chart, look, isFolded, onFold }: Props): JSX.Element {
  const readers = at(card.steps, -1).readers.length;
  const hidden = isFolded ? feeders(card.steps) : [];
  const isLit = [...card.steps, ...hidden].some(({ index }) => look.lit.has(index));
  const isInLitFrame = card.path.some((frame) => isAllLit(frame, look));
  return (
    <div
      id={card.id}
      class={classes(
        'box',
        'card',
        readers > 1 && 'shared',
        isLit && 'lit',
        isLit && !isInLitFrame && look.opened === undefined && 'outlined',
      )}
      style={pixels(rect)}
    >
      {readers > 1 && <span class="tag">shared by {readers}</span>}
      {card.steps.map((step) => (
        <StepRow key={step.index} step={step} chart={chart} look={look} />
      ))}
      {card.inputs.length > 0 && (
        <button
          type="button"
          tabIndex={-1}
          class="fold-inputs"
          aria-expanded={!isFolded}
          aria-label={isFolded ? undefined : 'Fold the inputs'}
          onClick={onFold}
        >
          {isFolded ? `+ ${counted(hidden.length, 'operator')}` : '−'}
        </button>
      )}
    </div>
  );
}
