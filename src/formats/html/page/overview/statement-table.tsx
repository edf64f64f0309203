import type { JSX } from 'preact';
import { briefBytes } from '../../../../support/bytes.js';
import type { StatementRow } from '../../data.js';
import { linkTo } from '../route.js';
import { usePaged } from './paged.js';

export function StatementTable({ rows }: { rows: readonly (readonly [number, StatementRow])[] }): JSX.Element {
  const [shown, more] = usePaged(rows);
  const hasScans = rows.some(([, { scans }]) => scans !== undefined);
  return (
    <>
      <table>
        <thead>
          <tr>
            <th>Where</th>
            <th>State</th>
            {hasScans && <th class="number">Scans</th>}
            {hasScans && <th class="number">Size scanned</th>}
          </tr>
        </thead>
        <tbody>
          {shown.map(([statement, { title, state, tone, scans, bytes, packed }]) => (
            <tr key={statement}>
              <td class="place">{packed ? <a href={linkTo({ statement })}>{title}</a> : title}</td>
              <td>
                <span class={`label ${tone}`}>{state}</span>
              </td>
              {hasScans && <td class="number">{scans}</td>}
              {hasScans && <td class="number">{bytes ? briefBytes(BigInt(bytes)) : ''}</td>}
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </>
  );
}
