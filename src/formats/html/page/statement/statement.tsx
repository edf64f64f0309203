import type { JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { Drawing } from '../../../../report/drawing/drawing.js';
import type { Route, StatementData } from '../../data.js';
import { SqlPane } from '../sql/sql-pane.js';
import { type Choice, choiceAt, isSame, sqlLight } from './choice.js';
import { Plans } from './plans.js';
import { Remarks } from './remarks.js';

interface Props {
  readonly data: StatementData;
  /** What to open on, if not the worst finding. */
  readonly chosen: Route['chosen'];
}

function Planned({ data, drawing, chosen }: Props & { drawing: Drawing }): JSX.Element {
  const [choice, setChoice] = useState<Choice | undefined>(chosen ?? (data.remarks[0] && { kind: 'remark', index: 0 }));
  const choose = (next: Choice | undefined): void => setChoice(next && isSame(choice, next) ? undefined : next);
  const light = useMemo(() => sqlLight(choice, data, drawing), [choice, data, drawing]);
  useEffect(() => {
    const onKey = ({ key }: KeyboardEvent): void => {
      if (key === 'Escape') setChoice(undefined);
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
  return (
    <main class="statement">
      <div class="side">
        <Remarks data={data} choice={choice} onChoose={choose} />
        <SqlPane
          drawing={drawing}
          light={light}
          flagged={drawing.findings.flatMap(({ places }) => places)}
          onLine={(source, line) => choose(choiceAt(drawing, source, line))}
        />
      </div>
      <Plans data={data} drawing={drawing} choice={choice} onChoose={choose} />
    </main>
  );
}

export function Statement({ data, chosen }: Props): JSX.Element {
  if (data.drawing) return <Planned data={data} drawing={data.drawing} chosen={chosen} />;
  return (
    <main class="sheet">
      {data.failures.map((text) => (
        <pre key={text} class="failure">
          {text}
        </pre>
      ))}
      {data.assumptions.map((text) => (
        <p key={text} class="quiet">
          {text}
        </p>
      ))}
      {data.diff && <pre class="failure">{data.diff}</pre>}
    </main>
  );
}
