import type { JSX } from 'preact';
import { useState } from 'preact/hooks';

const PAGE = 100;

/** The first of `items`, and a button for more while there are any. */
export function usePaged<T>(items: readonly T[]): [T[], JSX.Element | null] {
  const [count, setCount] = useState(PAGE);
  const more = (
    <button type="button" class="more" onClick={() => setCount(count * 3)}>
      Show more, of {items.length - count} left
    </button>
  );
  return [items.slice(0, count), items.length > count ? more : null];
}
