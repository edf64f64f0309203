// A user's program. scripts/check-package.js compiles it strictly and runs it against the installed package.
import { type Extension, type LogicalPlan, planTree, type Result, Session } from 'cte-explain';

const noSorts: Extension = (extensions) => {
  extensions.injectCheckRule((plan: LogicalPlan) => {
    if (planTree.some(plan, (node) => node.kind === 'Sort')) throw new Error('No sorting.');
  });
};

const session = Session.builder().config('spark.sql.shuffle.partitions', 7).withExtensions(noSorts).build();
const results: Result[] = session.clone().explain(`
  CREATE TABLE t (k INT) USING parquet;
  WITH c AS MATERIALIZED (SELECT k FROM t) SELECT * FROM c UNION ALL SELECT * FROM c;
  SELECT * FROM t ORDER BY k`);

const [shared, sorted] = results;
if (
  shared?.ctes?.[0]?.computed !== 1 ||
  !shared.explain?.includes('RoundRobinPartitioning(7)') ||
  sorted?.error?.condition !== 'CHECK_RULE_FAILED'
) {
  throw new Error(`Unexpected results: ${JSON.stringify(results)}`);
}
