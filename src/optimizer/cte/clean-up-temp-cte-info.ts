import type { Rule } from '../rule.js';

/** Forgets the bodies that definitions had before filters were pushed into them. */
export const cleanUpTempCteInfo: Rule = {
  name: 'CleanUpTempCTEInfo',
  order: 'topDown',
  needs: ['CTERelationDef'],
  rewrite(plan) {
    return plan.kind === 'CTERelationDef' && plan.pushed ? { ...plan, pushed: undefined } : plan;
  },
};
