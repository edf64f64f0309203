// The right side of a statement: its plans, as graphs or as text.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Drawing } from '../../../../report/drawing/drawing.js';
import type { StatementData } from '../../data.js';
import { sentence } from '../remark.js';
import { Tabs } from '../tabs.js';
import type { Choice } from './choice.js';
import { Details } from './details.js';
import { PlanView } from './plan-view.js';

type View = 'Plan' | 'With the fix' | 'Before and after' | 'Before' | 'After' | 'Diff' | 'Text' | 'Assumptions';

function viewsOf({ before, diff, drawing, assumptions }: StatementData): View[] {
  const views: View[] = before ? ['Before and after', 'Before', 'After'] : ['Plan'];
  if (drawing?.fixed) views.push('With the fix');
  if (diff) views.push('Diff');
  views.push('Text');
  if (assumptions.length > 0) views.push('Assumptions');
  return views;
}

function Sentences({ texts, kind }: { texts: readonly string[]; kind: string }): JSX.Element {
  return (
    <ul class={kind}>
      {texts.map((text) => (
        <li key={text}>{sentence(text)}</li>
      ))}
    </ul>
  );
}

const DIFF_KINDS: Readonly<Record<string, string>> = { '+': 'added', '-': 'removed', '@': 'hunk' };

function PlainText({ text = '', isDiff }: { text: string | undefined; isDiff: boolean }): JSX.Element {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <pre class="plain" tabIndex={0}>
      {isDiff ? text.split('\n').map((line) => <span class={DIFF_KINDS[line.charAt(0)]}>{`${line}\n`}</span>) : text}
    </pre>
  );
}

function Legend({ isCheck }: { isCheck: boolean }): JSX.Element {
  return (
    <span class="legend">
      {isCheck ? <span class="added">new</span> : <span class="repeated">repeated</span>}
      {isCheck && <span class="removed">gone</span>}
      <span class="shared">shared</span>
      <span class="subquery">subquery</span>
    </span>
  );
}

interface Props {
  readonly data: StatementData;
  readonly drawing: Drawing;
  readonly choice: Choice | undefined;
  onChoose(choice: Choice | undefined): void;
}

export function Plans({ data, drawing, choice, onChoose }: Props): JSX.Element {
  const views = viewsOf(data);
  const [view, setView] = useState(views[0] ?? 'Plan');
  const [showsAll, setShowsAll] = useState(false);
  const { before, after = drawing.plan } = data;
  const common = { data, showsAll, choice, onChoose };
  const isText = view === 'Text' || view === 'Diff';
  const isGraph = !isText && view !== 'Assumptions';
  const show = (next: View): void => {
    setView(next);
    if (choice?.kind === 'operator') onChoose(undefined);
  };
  return (
    <div class="plans">
      <div class="toolbar">
        <Tabs names={views} current={view} onChoose={show} />
        {isGraph && (
          <label title="Also show projections, null checks, local sorts, bloom filters and the first phases of aggregates">
            <input type="checkbox" checked={showsAll} onChange={() => setShowsAll(!showsAll)} /> Every operator
          </label>
        )}
        {isGraph && <Legend isCheck={/before|after/i.test(view)} />}
      </div>
      {view === 'With the fix' && <Sentences texts={data.fixes} kind="fixes" />}
      <div class="stage" key={view}>
        <div class="pile">
          {isText && <PlainText text={view === 'Diff' ? data.diff : data.explain} isDiff={view === 'Diff'} />}
          {view === 'Assumptions' && <Sentences texts={data.assumptions} kind="assumptions" />}
          {before && view.startsWith('Before') && <PlanView title="Before" plan={before} {...common} />}
          {/after/i.test(view) && <PlanView title="After" plan={after} baseline={before} {...common} />}
          {view === 'Plan' && <PlanView title="As written" plan={drawing.plan} {...common} />}
          {view === 'With the fix' && drawing.fixed && (
            <PlanView title="With the fix" plan={drawing.fixed} baseline={drawing.plan} {...common} />
          )}
        </div>
        {choice?.kind === 'operator' && (
          <Details {...choice} definitions={drawing.definitions} onClose={() => onChoose(undefined)} />
        )}
      </div>
    </div>
  );
}
