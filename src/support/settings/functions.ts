import { choiceSetting } from './setting.js';

export const MAP_KEY_POLICY = choiceSetting(
  'spark.sql.mapKeyDedupPolicy',
  ['EXCEPTION', 'LAST_WIN'],
  'EXCEPTION',
  'What a constant map does with a key that it is given twice.',
);
