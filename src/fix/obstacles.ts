// What a plan cannot vouch for, because the statement may run as something else than what was planned.
import { hasCteOptions } from '../report/findings/needs-newer-spark.js';
import type { PlannedStatement } from './statements.js';

/** Why no CTE of this statement may be shared. It completes "not changed, since". */
export function obstacleTo({ statement, spark }: PlannedStatement, _filter: string | undefined): string | undefined {
  if (statement.kind === 'CreateView' && statement.scope === 'permanent' && !hasCteOptions(spark))
    return 'the form would make a stored view non-deterministic, which some of the queries that read it may not allow';
  return undefined;
}
