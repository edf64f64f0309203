import type { Alias, Attribute } from '../../ir/expression.js';
import type { Aggregate, LogicalPlan } from '../../ir/plan.js';
import { expressionsOf, planTree } from '../../ir/plan-tree.js';

function aliasesIn(root: LogicalPlan): Map<number, Alias> {
  const aliases = new Map<number, Alias>();
  planTree.forEach(root, (plan) => {
    for (const e of expressionsOf(plan)) if (e.kind === 'Alias') aliases.set(e.id, e);
  });
  return aliases;
}

/** The grouping key that `session_window(…)` made. Spark marks that column, and the mark survives renaming. */
export function sessionKey(plan: Aggregate): Attribute | undefined {
  const structs = plan.grouping.filter((key) => key.kind === 'Attribute').filter(({ type }) => type.kind === 'struct');
  if (structs.length === 0) return undefined;
  const aliases = aliasesIn(plan.child);
  const isSession = ({ id }: Attribute): boolean => {
    const alias = aliases.get(id);
    if (alias?.hasMetadata && alias.name === 'session_window') return true;
    return alias?.child.kind === 'Attribute' && alias.child.id !== id && isSession(alias.child);
  };
  return structs.find(isSession);
}
