import {
  booleanSetting,
  bytesSetting,
  choiceSetting,
  integerSetting,
  positiveSetting,
  textSetting,
} from './setting.js';

export const WHOLE_STAGE_CODEGEN = booleanSetting(
  'spark.sql.codegen.wholeStage',
  'true',
  'Groups operators into codegen stages.',
);
export const CODEGEN_FACTORY_MODE = choiceSetting(
  'spark.sql.codegen.factoryMode',
  ['FALLBACK', 'CODEGEN_ONLY', 'NO_CODEGEN'],
  'FALLBACK',
  'NO_CODEGEN turns codegen stages off, but not batched scans.',
);
export const CODEGEN_MAX_FIELDS = integerSetting(
  'spark.sql.codegen.maxFields',
  '100',
  'The most fields that an operator in a codegen stage may read or write.',
);
export const LEAF_PARALLELISM = positiveSetting(
  'spark.sql.leafNodeDefaultParallelism',
  '8',
  'If set, takes the place of `spark.default.parallelism`.',
);
export const PARQUET_VECTORIZED = booleanSetting(
  'spark.sql.parquet.enableVectorizedReader',
  'true',
  'Reads Parquet in batches.',
);
export const PARQUET_NESTED_VECTORIZED = booleanSetting(
  'spark.sql.parquet.enableNestedColumnVectorizedReader',
  'true',
  'Reads Parquet in batches even with arrays, maps and structs.',
);
export const ORC_VECTORIZED = booleanSetting('spark.sql.orc.enableVectorizedReader', 'true', 'Reads ORC in batches.');
export const ORC_NESTED_VECTORIZED = booleanSetting(
  'spark.sql.orc.enableNestedColumnVectorizedReader',
  'true',
  'Reads ORC in batches even with arrays, maps and structs.',
);
export const NESTED_PUSHDOWN_FORMATS = textSetting(
  'spark.sql.optimizer.nestedPredicatePushdown.supportedFileSources',
  'parquet,orc',
  'The formats whose readers get filters on fields of structs.',
);

export const BUCKETING = booleanSetting(
  'spark.sql.sources.bucketing.enabled',
  'true',
  'Reads bucketed tables by bucket.',
);
export const AUTO_BUCKETED_SCAN = booleanSetting(
  'spark.sql.sources.bucketing.autoBucketedScan.enabled',
  'true',
  'Reads by bucket only where that saves a shuffle.',
);
export const SORTED_BUCKETS = booleanSetting(
  'spark.sql.legacy.bucketedTableScan.outputOrdering',
  'false',
  'Trusts the SORTED BY of a bucketed table, which is taken to have one file in each bucket.',
);
export const COALESCE_BUCKETS = booleanSetting(
  'spark.sql.bucketing.coalesceBucketsInJoin.enabled',
  'false',
  'Merges the buckets of one side of a join to match the other.',
);
export const COALESCE_BUCKETS_RATIO = positiveSetting(
  'spark.sql.bucketing.coalesceBucketsInJoin.maxBucketRatio',
  '4',
  'The most buckets that are merged into one.',
);

export const PREFER_SORT_MERGE = booleanSetting(
  'spark.sql.join.preferSortMergeJoin',
  'true',
  'When off, a join with one much smaller side is a shuffled hash join.',
);
export const NULL_AWARE_ANTI_JOIN = booleanSetting(
  'spark.sql.optimizeNullAwareAntiJoin',
  'true',
  'Runs NOT IN over one column as a broadcast hash join, at any size.',
);
export const SHUFFLED_HASH_FACTOR = positiveSetting(
  'spark.sql.shuffledHashJoinFactor',
  '3',
  'How many times smaller the hashed side of a shuffled hash join must be.',
);
export const BROADCAST_PARTITIONING_LIMIT = integerSetting(
  'spark.sql.execution.broadcastHashJoin.outputPartitioningExpandLimit',
  '8',
  "How many spellings of a broadcast join's partitioning are tracked.",
);
export const ALL_KEYS_FOR_CO_PARTITION = booleanSetting(
  'spark.sql.requireAllClusterKeysForCoPartition',
  'true',
  'A join shuffles a side again unless it is partitioned by every join key.',
);
export const ALL_KEYS_FOR_DISTRIBUTION = booleanSetting(
  'spark.sql.requireAllClusterKeysForDistribution',
  'false',
  'Any operator shuffles its input again unless it is partitioned by exactly its keys.',
);
export const MAX_SINGLE_PARTITION_BYTES = bytesSetting(
  'spark.sql.maxSinglePartitionBytes',
  '128m',
  'The largest single partitions that are joined without a shuffle.',
);
export const UNION_PARTITIONING = booleanSetting(
  'spark.sql.unionOutputPartitioning',
  'true',
  'A union keeps a partitioning that all its branches have.',
);

export const OBJECT_HASH_AGGREGATE = booleanSetting(
  'spark.sql.execution.useObjectHashAggregateExec',
  'true',
  'Hashes, and does not sort, for aggregates such as `collect_list`.',
);
export const REPLACE_HASH_WITH_SORT = booleanSetting(
  'spark.sql.execution.replaceHashWithSortAgg',
  'false',
  'Aggregates input that is already sorted without hashing it.',
);
export const REMOVE_REDUNDANT_PROJECTS = booleanSetting(
  'spark.sql.execution.removeRedundantProjects',
  'true',
  'Drops projections that change nothing.',
);
export const REMOVE_REDUNDANT_SORTS = booleanSetting(
  'spark.sql.execution.removeRedundantSorts',
  'true',
  'Drops sorts of sorted input.',
);
export const ORDER_AWARE_LIMIT = booleanSetting(
  'spark.sql.orderingAwareLimitOffset',
  'true',
  'Sorts again after the shuffle below a limit or an offset.',
);

export const FORCE_ADAPTIVE = booleanSetting(
  'spark.sql.adaptive.forceApply',
  'false',
  'Makes a plan adaptive even with no exchange or subquery.',
);
export const COALESCE_PARTITIONS = booleanSetting(
  'spark.sql.adaptive.coalescePartitions.enabled',
  'true',
  'With adaptive execution, makes `initialPartitionNum` count.',
);
export const INITIAL_PARTITIONS = positiveSetting(
  'spark.sql.adaptive.coalescePartitions.initialPartitionNum',
  '200',
  'If set, the partitions of a shuffle in an adaptive plan.',
);
