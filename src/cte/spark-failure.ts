/**
 * A defect of Spark 4.1 that a materialized CTE runs into.
 *
 * - `dynamic-pruning`: a copy of the body gets new ids, but the keys of its pruning subquery do not.
 * - `misaligned-columns`: its columns are pruned, and then another CTE that reads it is rebuilt from an earlier state.
 *   That one's reference still lists all the columns, and takes the remaining ones by position.
 */
export type SparkFailure = 'dynamic-pruning' | 'misaligned-columns';
