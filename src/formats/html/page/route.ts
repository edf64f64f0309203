// The address says which statement is shown, so that Back works and a link can lead to a finding.
import { useEffect, useState } from 'preact/hooks';

export interface Route {
  readonly statement: number;
  readonly remark?: number | undefined;
}

export const linkTo = ({ statement, remark }: Route): string => `#${statement + 1}${remark ? `.${remark + 1}` : ''}`;

/** Undefined for the overview. */
export function useRoute(): Route | undefined {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const update = (): void => setHash(location.hash);
    addEventListener('hashchange', update);
    update();
    return () => removeEventListener('hashchange', update);
  }, []);
  const [, statement, remark = 1] = /^#(\d+)(?:\.(\d+))?$/.exec(hash) ?? [];
  return statement === undefined ? undefined : { statement: Number(statement) - 1, remark: Number(remark) - 1 };
}
