import { booleanSetting } from './setting.js';

export const DOUBLE_QUOTED_IDENTIFIERS = booleanSetting(
  'spark.sql.ansi.doubleQuotedIdentifiers',
  'false',
  'In ANSI mode, reads "text" as a name and not a string.',
);
export const ESCAPED_STRING_LITERALS = booleanSetting(
  'spark.sql.parser.escapedStringLiterals',
  'false',
  'Keeps backslashes in strings as they are.',
);
export const LEGACY_INTERVALS = booleanSetting(
  'spark.sql.legacy.interval.enabled',
  'false',
  'Makes interval literals calendar intervals, which may mix months with days.',
);
export const LEGACY_SET_PRECEDENCE = booleanSetting(
  'spark.sql.legacy.setopsPrecedence.enabled',
  'false',
  'Binds INTERSECT no tighter than UNION and EXCEPT.',
);
export const DECIMAL_EXPONENTS = booleanSetting(
  'spark.sql.legacy.exponentLiteralAsDecimal.enabled',
  'false',
  'Reads 1e2 as a decimal and not a double.',
);
export const SUBSTITUTE_VARIABLES = booleanSetting(
  'spark.sql.variable.substitute',
  'true',
  'Replaces variables in the text of a statement.',
);
