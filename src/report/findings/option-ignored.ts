import { GUARD, hasGuard } from '../advice/form.js';
import type { FindingCheck } from './check.js';

const SUBSTITUTED = {
  'multi-insert': 'in a multi-insert',
  'row-level-write': 'in a MERGE, UPDATE or DELETE on Iceberg',
  command: 'of a write in this release',
  'legacy-command': 'in a command under spark.sql.legacy.inlineCTEInCommands',
  'legacy-precedence': 'under the LEGACY ctePrecedencePolicy',
} as const;

export const optionIgnored: FindingCheck = {
  name: 'option-ignored',
  doc: 'The CTE has `[NOT] MATERIALIZED` where the option has no effect.',
  check(cte, { measurement }) {
    const { id, option, substituted } = cte;
    if (substituted && (option || (!cte.view && hasGuard(cte))))
      return `${option ?? `WHERE ${GUARD}`} has no effect: Spark inlines every CTE ${SUBSTITUTED[substituted.why]}`;
    if (option !== 'NOT MATERIALIZED' || measurement.decisions.get(id)?.reason !== 'rule-excluded') return undefined;
    return `${option} has no effect: Spark inlines no CTE while InlineCTE is excluded`;
  },
};
