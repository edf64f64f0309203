import type { JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { Drawing } from '../../../../report/drawing/drawing.js';
import type { StatementData } from '../../data.js';
import { SqlPane } from '../sql/sql-pane.js';
import { type Choice, choiceAt, isSame, sqlLight } from './choice.js';
import { Plans } from './plans.js';
import { Remarks } from './remarks.js';

interface Props {
  readonly data: StatementData;
  /** The finding to open on. */
  readonly remark: number;
}

function Planned({ data, drawing, remark }: Props & { drawing: Drawing }): JSX.Element {
  const [choice, setChoice] = useState<Choice | undefined>(data.remarks[remark] && { kind: 'remark', index: remark });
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

export function Statement({ data, remark }: Props): JSX.Element {
  if (data.drawing) return <Planned data={data} drawing={data.drawing} remark={remark} />;
  return (
    <main class="sheet">
      {data.failures.map((text) => (
        <pre key={text} class="failure">
          {text}
        </pre>
      ))}
      {(data.remarks.length > 0 || data.assumptions.length > 0) && (
        <Remarks data={data} choice={undefined} onChoose={() => {}} />
      )}
      {data.diff && <pre class="failure">{data.diff}</pre>}
    </main>
  );
}
