import { booleanSetting, choiceSetting } from './setting.js';

export const MAP_KEY_POLICY = choiceSetting(
  'spark.sql.mapKeyDedupPolicy',
  ['EXCEPTION', 'LAST_WIN'],
  'EXCEPTION',
  'What a constant map does with a key that it is given twice.',
);
export const LEGACY_SIZE_OF_NULL = booleanSetting(
  'spark.sql.legacy.sizeOfNull',
  'true',
  'With ANSI off, `size(NULL)` is -1.',
);
