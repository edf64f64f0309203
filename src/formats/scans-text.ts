import { shortName } from '../report/plan-qualities.js';
import type { Result, TableResult } from '../report/result.js';
import { briefBytes } from '../support/bytes.js';
import { groupBy } from '../support/collections.js';
import { oneLine } from '../support/text.js';
import { wrapped } from './wrap.js';

/** Table names, short unless that would make two alike. */
export function tableNames(tables: readonly TableResult[]): (name: string) => string {
  const byShort = groupBy(tables, ({ name }) => shortName(name));
  return (name) =>
    oneLine(byShort.get(shortName(name))?.length === 1 ? shortName(name) : name.replace(/^spark_catalog\./, ''));
}

const GAP = '   ';

export function scanLines({ tables = [] }: Result, width: number): string[] {
  const nameOf = tableNames(tables);
  const volume = ({ scans, bytes }: TableResult): number => scans * Number(bytes ?? 0);
  const entries = tables
    .toSorted((a, b) => volume(b) - volume(a) || b.scans - a.scans)
    .map(({ name, scans, inRecursion = 0, bytes }) => {
      const total = scans + inRecursion;
      const size = bytes === undefined ? [] : [`${total > 1 ? `${total} x ` : ''}${briefBytes(BigInt(bytes))}`];
      const notes = [...size, ...(inRecursion > 0 ? [`${inRecursion} in a recursion`] : [])];
      return `${nameOf(name)} ${total}${notes.length > 0 ? ` (${notes.join(', ')})` : ''}`;
    });
  return entries.length > 0 ? wrapped(entries.join(GAP), width, GAP).map((line) => line.trimStart()) : [];
}
