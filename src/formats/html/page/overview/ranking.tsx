import type { JSX } from 'preact';
import { counted } from '../../../../support/text.js';
import type { RankedRemark, StatementRow } from '../../data.js';
import { RemarkHead, sentence } from '../remark.js';
import { linkTo } from '../route.js';
import { usePaged } from './paged.js';

interface Props {
  /** Each with its rank among all, from 0. */
  readonly remarks: readonly (readonly [number, RankedRemark])[];
  readonly statements: readonly StatementRow[];
  /** The size that fills a bar. */
  readonly most: number;
}

export function Ranking({ remarks, statements, most }: Props): JSX.Element {
  const [shown, more] = usePaged(remarks);
  const rows = shown.map(([rank, remark]) => {
    const { place, message, advice, bytes, tone } = remark;
    const found = remark.found.filter(({ statement }) => statements[statement]?.packed);
    return (
      <li key={rank} class={tone}>
        <a class="row" href={found[0] && linkTo(found[0])}>
          <span class="rank">{rank + 1}</span>
          <RemarkHead remark={remark} />
          <span class="place">{place}</span>
          <span class="message">
            {sentence(message)} {advice && <span class="advice">{sentence(advice)}</span>}
          </span>
          {bytes !== undefined && (
            <span class="bar">
              <span style={{ width: `${(100 * bytes) / most}%` }} />
            </span>
          )}
        </a>
        {found.length > 1 && (
          <details>
            <summary>in {counted(found.length, 'statement')}</summary>
            {found.map((route) => (
              <a key={route.statement} href={linkTo(route)}>
                {statements[route.statement]?.title}
              </a>
            ))}
          </details>
        )}
      </li>
    );
  });
  return (
    <>
      <ol class="ranking">{rows}</ol>
      {more}
    </>
  );
}
