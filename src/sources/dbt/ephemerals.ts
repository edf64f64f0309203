// dbt puts each ephemeral model that a model needs at the head of its WITH, as `__dbt__cte__NAME as (…)`.

import { tokenize } from '../../parser/lexer.js';
import { EPHEMERAL_PREFIX } from '../../support/names.js';
import type { Range } from './alignment.js';

/** dbt 2 leaves the model's own WITH alone, and makes the model a subquery between these marks. */
const WRAPPER = /--EPHEMERAL-SELECT-WRAPPER-START\s+select \* from \(|--EPHEMERAL-SELECT-WRAPPER-END\s+\)/g;

const blank = (text: string): string => ' '.repeat(text.length);

/** Whether a CTE of this name is an ephemeral model. */
export const isInjected = (name: string): boolean => name.startsWith(EPHEMERAL_PREFIX);

/** Its range runs from the name to the closing parenthesis. */
export interface Injection extends Range {
  /** The model's alias. */
  readonly name: string;
  readonly body: Range;
}

/** The alias of the ephemeral model that a CTE of this name holds. */
export const ephemeralNamed = (cte: string): string | undefined =>
  cte.startsWith(EPHEMERAL_PREFIX) ? cte.slice(EPHEMERAL_PREFIX.length) : undefined;

export function injectionsIn(sql: string): Injection[] {
  if (!sql.includes(EPHEMERAL_PREFIX)) return [];
  const found: Injection[] = [];
  let [depth, name, start, bodyStart] = [0, '', 0, 0];
  for (const token of tokenize(sql)) {
    if (token.code === '(' && depth++ === 0) bodyStart = token.end;
    else if (token.code === ')' && --depth === 0) {
      if (name === '') break;
      found.push({ name, start, end: token.end, body: { start: bodyStart, end: token.start } });
      name = '';
    } else if (depth === 0 && token.code !== 'AS') {
      const word = token.text.replaceAll('`', '');
      if (!word.startsWith(EPHEMERAL_PREFIX) && !['WITH', 'RECURSIVE', ','].includes(token.code)) break;
      [name, start] = [ephemeralNamed(word) ?? '', token.start];
    }
  }
  return found;
}

/** The model's own SQL, with blanks for all that dbt put in. */
export function withoutInjections(sql: string, injections: readonly Injection[]): string {
  const [first, last] = [injections[0], injections.at(-1)];
  if (!first || !last) return sql;
  const comma = /^\s*,/.exec(sql.slice(last.end))?.[0];
  // With no CTE of the model's own, the WITH is dbt's too.
  const start = comma ? first.start : sql.slice(0, first.start).replace(/with\s*$/i, '').length;
  const end = last.end + (comma?.length ?? 0);
  return sql.slice(0, start) + blank(sql.slice(start, end)) + sql.slice(end).replace(WRAPPER, blank);
}
