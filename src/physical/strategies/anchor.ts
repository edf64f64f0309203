import type { Anchor } from '../../ir/plan.js';

/** The provenance that one physical operator takes over from a logical one. */
export function anchorOf({ origin, span }: Anchor): Anchor {
  return { origin, span };
}
