// The address says which statement is shown, so that Back works and a link can lead to a finding.
import { useEffect, useState } from 'preact/hooks';
import type { Route } from '../data.js';

export const linkTo = ({ statement, chosen }: Route): string =>
  `#${statement + 1}${chosen ? `-${chosen.kind}-${chosen.index + 1}` : ''}`;

/** Undefined for the overview. */
export function useRoute(): Route | undefined {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const update = (): void => setHash(location.hash);
    addEventListener('hashchange', update);
    update();
    return () => removeEventListener('hashchange', update);
  }, []);
  const [, statement, kind, number] = /^#(\d+)(?:-(\w+)-(\d+))?$/.exec(hash) ?? [];
  if (statement === undefined) return undefined;
  const isChosen = kind === 'remark' || kind === 'definition';
  return { statement: Number(statement) - 1, chosen: isChosen ? { kind, index: Number(number) - 1 } : undefined };
}
