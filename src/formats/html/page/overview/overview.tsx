// What a project or a check opens on.
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { groupBy } from '../../../../support/collections.js';
import type { PageData } from '../../data.js';
import { Tabs } from '../tabs.js';
import { Ranking } from './ranking.js';
import { StatementTable } from './statement-table.js';

/** It stays while a statement is shown, so that Back finds the filter and the focus as they were. */
export function Overview({ page, isHidden }: { page: PageData; isHidden: boolean }): JSX.Element {
  const { kind, verdict, command, remarks, statements, notes } = page;
  const [ranking, table] = kind === 'check' ? ['Changes', 'Files'] : ['Findings', 'Statements'];
  const tabs = [`${ranking} (${remarks.length})`, `${table} (${statements.length})`] as const;
  const [tab, setTab] = useState<string>(remarks.length > 0 ? tabs[0] : tabs[1]);
  const [query, setQuery] = useState('');
  const [label, setLabel] = useState<string>();
  const [search, focused] = [useRef<HTMLInputElement>(null), useRef<EventTarget | null>(null)];
  useEffect(() => {
    if (isHidden) return undefined;
    if (focused.current instanceof HTMLElement) focused.current.focus();
    const onKey = (event: KeyboardEvent): void => {
      if (event.key !== '/' || event.target === search.current) return;
      event.preventDefault();
      search.current?.focus();
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, [isHidden]);

  const words = query.toLowerCase().split(/\s+/);
  const matches = (...texts: (string | undefined)[]): boolean => {
    const text = texts.join(' ').toLowerCase();
    return words.every((word) => text.includes(word));
  };
  const ranked = [...remarks.entries()].filter(([, remark]) => {
    const titles = remark.found.map(({ statement }) => statements[statement]?.title);
    const isOfLabel = (label ?? remark.label) === remark.label;
    return isOfLabel && matches(remark.label, remark.subject, remark.place, remark.message, titles.join(' '));
  });
  const rows = [...statements.entries()].filter(([, { title, state }]) => matches(title, state));
  const isRanking = tab === tabs[0];
  return (
    <main
      class="sheet"
      hidden={isHidden}
      onFocusIn={({ target }) => {
        focused.current = target;
      }}
    >
      <p class={`verdict ${verdict.tone}`}>{verdict.text}</p>
      {command && (
        <p class="command">
          To accept the new plans: <code>{command}</code>
        </p>
      )}
      <div class="toolbar">
        <Tabs names={tabs} current={tab} onChoose={setTab} />
        <input
          ref={search}
          type="search"
          aria-label="Filter"
          placeholder="Filter by file, name or words ( / )"
          value={query}
          onInput={({ currentTarget }) => setQuery(currentTarget.value)}
        />
      </div>
      {isRanking && (
        <section class="chips" aria-label="Kinds">
          {[...groupBy(remarks, (remark) => remark.label)].map(([name, { length }]) => (
            <button
              key={name}
              type="button"
              class="chip"
              aria-pressed={name === label}
              onClick={() => setLabel(name === label ? undefined : name)}
            >
              {name} <small>{length}</small>
            </button>
          ))}
        </section>
      )}
      {(isRanking ? ranked : rows).length === 0 ? (
        <p class="quiet">{query || label ? 'Nothing matches the filter.' : 'There are none.'}</p>
      ) : isRanking ? (
        <Ranking
          remarks={ranked}
          statements={statements}
          most={remarks.reduce((most, { bytes = 0 }) => Math.max(most, bytes), 1)}
        />
      ) : (
        <StatementTable rows={rows} />
      )}
      {notes.map(({ title, lines }) =>
        lines.length === 0 ? null : (
          <section key={title} class="footnotes">
            <h2>{title}</h2>
            <ul>
              {lines.map((line) => (
                <li key={line}>{line}</li>
              ))}
            </ul>
          </section>
        ),
      )}
    </main>
  );
}
