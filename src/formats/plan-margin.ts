import type { ChalkInstance } from 'chalk';
import type { Result } from '../report/result.js';
import { inert, oneLine } from '../support/text.js';

const WIDEST = 24;
const COLOURS = ['cyan', 'magenta', 'green', 'yellow', 'blue'] as const;

/** The plan's text with the name of each CTE and view beside its operators. A run of lines of one CTE is named once. */
export function markedPlan({ explain = '', margin: ctes = [], viewMargin }: Result, paint: ChalkInstance): string {
  const margin = viewMargin?.map((view, index) => view ?? ctes[index] ?? null) ?? ctes;
  const names = [...new Set(margin.filter((name) => name !== null))];
  if (names.length === 0) return inert(explain);
  const label = (name: string): string => {
    const text = oneLine(name);
    return text.length > WIDEST ? `${text.slice(0, WIDEST - 1)}~` : text;
  };
  const width = names.reduce((widest, name) => Math.max(widest, label(name).length), 0);
  const colours = new Map(names.map((name, index) => [name, paint[COLOURS[index % COLOURS.length] ?? 'cyan']]));
  const lines = inert(explain).split('\n');
  return lines
    .map((line, index) => {
      const name = margin[index];
      if (index === 0 || name === undefined) return line;
      if (name === null) return `${' '.repeat(width + 2)} ${line}`;
      const mark = `${(name === margin[index - 1] ? '' : label(name)).padStart(width)} |`;
      return `${colours.get(name)?.(mark)} ${line}`;
    })
    .join('\n');
}
