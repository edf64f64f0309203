import type { JSX } from 'preact';
import { useEffect, useErrorBoundary, useState } from 'preact/hooks';
import type { PageData, Route, StatementData } from '../data.js';
import { Overview } from './overview/overview.js';
import { useRoute } from './route.js';
import { Statement } from './statement/statement.js';

function unpack(packed: string): Promise<StatementData> {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
}

function Unpacked({ packed, chosen }: { packed: string; chosen: Route['chosen'] }): JSX.Element | null {
  const [data, setData] = useState<StatementData>();
  const [error] = useErrorBoundary();
  useEffect(() => {
    unpack(packed).then(setData);
  }, [packed]);
  if (error) return <pre class="failure">This statement cannot be drawn: {`${error}`}</pre>;
  return data ? <Statement data={data} chosen={chosen} /> : null;
}

/** The page follows the system until this is used. */
function switchTheme(): void {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  dataset.theme = isDark ? 'light' : 'dark';
}

export function App({ page }: { page: PageData }): JSX.Element {
  const { kind, title, statements, notes } = page;
  const isLone =
    kind === 'run' &&
    statements.length === 1 &&
    !!statements[0]?.packed &&
    !notes.some(({ title, lines }) => title === 'Skipped' && lines.length > 0);
  const route: Route | undefined = useRoute() ?? (isLone ? { statement: 0 } : undefined);
  const row = route && statements[route.statement];
  const heading = row?.packed ? row.title : title;
  useEffect(() => {
    document.title = `${heading} · cte-explain`;
  }, [heading]);
  return (
    <>
      <header class="top">
        <span class="brand">cte-explain{kind === 'check' && ' check'}</span>
        {/* biome-ignore lint/a11y/useValidAnchor: the overview is the page with no fragment */}
        {row?.packed && !isLone && <a href="#">‹ {kind === 'check' ? 'All changes' : 'All findings'}</a>}
        <h1>{heading}</h1>
        <button type="button" onClick={switchTheme}>
          Light / dark
        </button>
      </header>
      {row?.packed && <Unpacked key={JSON.stringify(route)} packed={row.packed} chosen={route?.chosen} />}
      {!isLone && <Overview page={page} isHidden={!!row?.packed} />}
    </>
  );
}
