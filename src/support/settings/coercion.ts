import { booleanSetting, choiceSetting } from './setting.js';

export const ALLOW_PRECISION_LOSS = booleanSetting(
  'spark.sql.decimalOperations.allowPrecisionLoss',
  'true',
  'A decimal result past 38 digits gives up fraction digits to keep its integer digits.',
);
export const LITERAL_MINIMUM_PRECISION = booleanSetting(
  'spark.sql.legacy.literal.pickMinimumPrecision',
  'true',
  'An integer literal next to a decimal counts only the digits that it has.',
);
export const RETAIN_FRACTION_DIGITS = booleanSetting(
  'spark.sql.legacy.decimal.retainFractionDigitsOnTruncate',
  'false',
  'The common type of two wide decimals keeps their fraction digits.',
);
export const DATETIME_TO_STRING = booleanSetting(
  'spark.sql.legacy.typeCoercion.datetimeToString.enabled',
  'false',
  'With ANSI off, a date or timestamp is compared with a string as a string.',
);
export const STORE_ASSIGNMENT_POLICY = choiceSetting(
  'spark.sql.storeAssignmentPolicy',
  ['ANSI', 'LEGACY', 'STRICT'],
  'ANSI',
  'Which casts INSERT may add.',
);
export const TIMESTAMP_TYPE = choiceSetting(
  'spark.sql.timestampType',
  ['TIMESTAMP_LTZ', 'TIMESTAMP_NTZ'],
  'TIMESTAMP_LTZ',
  'What plain TIMESTAMP means.',
);
export const TIME_TYPE_ENABLED = booleanSetting('spark.sql.timeType.enabled', 'false', 'Allows the TIME type.');
