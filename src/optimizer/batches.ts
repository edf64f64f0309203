import { collapseProject } from './operators/collapse-project.js';
import type { Batch, Rule } from './rule.js';

/** Rules from extensions. */
export interface AddedRules {
  /** Run last in each operator batch. */
  readonly extraRules?: readonly Rule[] | undefined;
  /** Run once, after the built-in rules that narrow scans. */
  readonly earlyScanRules?: readonly Rule[] | undefined;
  /** Run until stable, just before CTEs are copied to their references. */
  readonly finalRules?: readonly Rule[] | undefined;
}

/** Every batch, in Spark's order. */
export function batches({ extraRules = [] }: AddedRules): readonly Batch[] {
  return [{ name: 'Operators', untilStable: true, rules: [collapseProject, ...extraRules] }];
}
