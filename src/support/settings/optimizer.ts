import { booleanSetting, integerSetting, positiveSetting, textSetting } from './setting.js';

export const EXCLUDED_RULES = textSetting(
  'spark.sql.optimizer.excludedRules',
  '',
  'Optimizer rules to skip, by full class name and separated by commas. Rules needed for correctness still run.',
);
export const MAX_ITERATIONS = positiveSetting(
  'spark.sql.optimizer.maxIterations',
  '100',
  'The most rounds that a batch of optimizer rules runs.',
);
export const CONSTRAINT_PROPAGATION = booleanSetting(
  'spark.sql.constraintPropagation.enabled',
  'true',
  'Infers filters, such as `isnotnull` on join keys, and removes those that are implied.',
);
export const IN_SET_THRESHOLD = integerSetting(
  'spark.sql.optimizer.inSetConversionThreshold',
  '10',
  'A longer IN list of constants becomes INSET.',
);
export const ALWAYS_INLINE_PROJECTS = booleanSetting(
  'spark.sql.optimizer.collapseProjectAlwaysInline',
  'false',
  'Merges adjacent projections even if that repeats a costly expression.',
);
export const WINDOW_GROUP_LIMIT_THRESHOLD = integerSetting(
  'spark.sql.optimizer.windowGroupLimitThreshold',
  '1000',
  'The largest rank filter that adds a WindowGroupLimit; -1 turns that off.',
);
export const TOP_K_THRESHOLD = integerSetting(
  'spark.sql.execution.topKSortFallbackThreshold',
  '2147483632',
  'ORDER BY with a smaller LIMIT keeps the top rows in memory and needs no full sort.',
);
export const EXCEPT_AS_FILTER = booleanSetting(
  'spark.sql.optimizer.replaceExceptWithFilter',
  'true',
  'Plans EXCEPT as a filter when both sides read the same source.',
);
export const CROSS_JOINS = booleanSetting(
  'spark.sql.crossJoin.enabled',
  'true',
  'When false, a join without a condition must be written CROSS JOIN.',
);
export const JSON_OPTIMIZATION = booleanSetting(
  'spark.sql.optimizer.enableJsonExpressionOptimization',
  'true',
  'Narrows the schema of `from_json` to the fields that are read.',
);
export const CSV_OPTIMIZATION = booleanSetting(
  'spark.sql.optimizer.enableCsvExpressionOptimization',
  'true',
  'Narrows the schema of `from_csv` to the fields that are read.',
);
