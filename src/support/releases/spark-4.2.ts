import { type Release, words } from './release.js';

export const SPARK_4_2 = {
  version: '4.2',
  build: '4.2.1 617618396087429b5627a86ce933bb0f5d6645cb',
  defaults: {
    'spark.sql.execution.pythonUDF.arrow.enabled': 'true',
    'spark.sql.execution.pythonUDTF.arrow.enabled': 'true',
  },
  batches: [
    { add: 'MergeSubplans', after: 'MergeScalarSubqueries' },
    { remove: 'MergeScalarSubqueries' },
    { add: 'NullPropagation', after: 'RewritePredicateSubquery' },
  ],
  functions: {
    adds: words(`
      current_path is_valid_variant time_bucket time_from_micros time_from_millis time_from_seconds time_to_micros
      time_to_millis time_to_seconds tuple_difference_double tuple_difference_integer
      tuple_difference_theta_double tuple_difference_theta_integer tuple_intersection_agg_double
      tuple_intersection_agg_integer tuple_intersection_double tuple_intersection_integer
      tuple_intersection_theta_double tuple_intersection_theta_integer tuple_sketch_agg_double
      tuple_sketch_agg_integer tuple_sketch_estimate_double tuple_sketch_estimate_integer
      tuple_sketch_summary_double tuple_sketch_summary_integer tuple_sketch_theta_double
      tuple_sketch_theta_integer tuple_union_agg_double tuple_union_agg_integer tuple_union_double
      tuple_union_integer tuple_union_theta_double tuple_union_theta_integer
    `),
  },
  syntax: { adds: ['QUALIFY', 'TABLESAMPLE BERNOULLI', 'aggregates in |> SELECT', 'spatial values'] },
  conditions: { _LEGACY_ERROR_TEMP_1034: 'WINDOW_FUNCTION_NOT_ALLOWED_IN_CLAUSE' },
  differences: {
    adds: [
      'keepsRandomFiltersOutOfCtes',
      // A broadcast hash join prints whether it was split for skew.
      'printsSkewOfBroadcastJoins',
      // `collect_list` and `collect_set` take RESPECT NULLS, and print whether they drop nulls.
      'collectsNulls',
      // No ColumnarToRow stands below an Arrow UDF.
      'arrowTakesBatches',
      // A filter stays above a projection that computes a LIKE or RLIKE for it.
      'keepsCostlyFiltersUp',
      // A filter in a codegen stage computes equal subexpressions once, as other operators do.
      'sharesSubexpressionsInFilters',
      // Two CTEs of one WITH cannot have names that differ only in case.
      'foldsCaseOfCteNames',
      // `parse_json` passes on whether it checks for broken Unicode.
      'checksUnicodeInVariants',
      // A union can be one codegen stage with its branches, if a setting says so.
      'compilesUnions',
    ],
  },
} as const satisfies Release;
