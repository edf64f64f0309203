// The findings, CTEs and views of a statement. Choosing one opens it, and lights it in the SQL and the plan.
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Note, StatementData } from '../../data.js';
import { classes, shortName } from '../graph/look.js';
import { RemarkHead, sentence } from '../remark.js';
import { type Choice, isSame } from './choice.js';

interface Props {
  readonly data: StatementData;
  readonly choice: Choice | undefined;
  onChoose(choice: Choice): void;
}

function Notes({ notes }: { notes: readonly Note[] }): JSX.Element {
  return (
    <dl class="notes">
      {notes.map(({ title, text, isCode }, index) => [
        title === notes[index - 1]?.title ? null : <dt key={title}>{title}</dt>,
        <dd key={text}>{isCode ? <code>{text}</code> : sentence(text)}</dd>,
      ])}
    </dl>
  );
}

export function Remarks({ data, choice, onChoose }: Props): JSX.Element {
  const { remarks, definitions, drawing, facts } = data;
  const chooser = (own: Choice, name: string, children: ComponentChildren): JSX.Element => (
    <button type="button" class={name} aria-pressed={isSame(choice, own)} onClick={() => onChoose(own)}>
      {children}
    </button>
  );
  const chosen = choice?.kind === 'definition' ? definitions[choice.index] : undefined;
  const weight = (index: number): number =>
    remarks.some(({ definition }) => definition === index)
      ? Number.MAX_SAFE_INTEGER
      : (definitions[index]?.computed ?? 0);
  const named = [...(drawing?.definitions ?? []).entries()].sort(([a], [b]) => weight(b) - weight(a));
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    list.current?.querySelector('.chosen, :scope > .notes')?.scrollIntoView({ block: 'nearest' });
  }, [choice]);
  return (
    <div ref={list} class="remarks">
      {remarks.length === 0 && <p class="quiet">No findings.</p>}
      <ol>
        {remarks.map((remark, index) => {
          const own = { kind: 'remark', index } as const;
          const notes = [
            ...(definitions[remark.definition ?? -1]?.notes ?? []),
            ...(remark.remedy ? [{ title: 'Fix', text: remark.remedy }] : []),
          ];
          return (
            <li key={index} class={classes(remark.tone, isSame(choice, own) && 'chosen')}>
              {chooser(own, 'remark', [
                <RemarkHead key="head" remark={remark} />,
                <span key="message" class="message">
                  {sentence(remark.message)}
                </span>,
              ])}
              {isSame(choice, own) && notes.length > 0 && <Notes notes={notes} />}
            </li>
          );
        })}
      </ol>
      {named.length > 0 && (
        <section class="chips" aria-label="CTEs and views">
          {named.map(([index, definition]) => {
            const { kind } = definition;
            const { computed = 0 } = definitions[index] ?? {};
            return chooser({ kind: 'definition', index }, classes('chip', computed === 0 && 'idle'), [
              kind === 'CTE' ? null : <small key="kind">{kind}</small>,
              shortName(definition),
              computed > 1 ? <b key="count">×{computed}</b> : null,
            ]);
          })}
        </section>
      )}
      {chosen && (
        <Notes
          notes={[
            { title: drawing?.definitions[choice?.index ?? -1]?.kind ?? '', text: chosen.counts },
            ...chosen.notes,
          ]}
        />
      )}
      {facts.map((fact) => (
        <p key={fact} class="quiet">
          {fact}
        </p>
      ))}
    </div>
  );
}
