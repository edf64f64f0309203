// The functions that the analyzer, the optimizer and the planner know by name. Matching or calling any other is a type
// error, so a misspelt name cannot leave a rule silently idle.

/** Keys of the table of built-ins. A test checks that each is a row's own name, which calls keep, and not an alias. */
export const ROW_NAMES = [
  'abs',
  'acos',
  'acosh',
  'add_months',
  'any_value',
  'array',
  'array_contains',
  'array_distinct',
  'ascii',
  'asin',
  'asinh',
  'atan',
  'atan2',
  'atanh',
  'avg',
  'base64',
  'between',
  'bin',
  'bit_length',
  'bround',
  'cbrt',
  'Ceil',
  'chr',
  'coalesce',
  'collect_list',
  'concat',
  'Contains',
  'cos',
  'cosh',
  'cot',
  'corr',
  'count',
  'count_if',
  'crc32',
  'csc',
  'cume_dist',
  'current_date',
  'current_time',
  'current_timestamp',
  'current_user',
  'date_format',
  'date_trunc',
  'datediff',
  'dayname',
  'dayofmonth',
  'dayofweek',
  'dayofyear',
  'degrees',
  'dense_rank',
  'element_at',
  'EndsWith',
  'exp',
  'explode',
  'expm1',
  'factorial',
  'filter',
  'find_in_set',
  'first',
  'Floor',
  'from_csv',
  'from_json',
  'GetTimestamp',
  'greatest',
  'hash',
  'hex',
  'HourOfTimestamp',
  'hypot',
  'ilike',
  'inline',
  'input_file_block_length',
  'input_file_block_start',
  'input_file_name',
  'last',
  'last_day',
  'least',
  'length',
  'like',
  'LikeAll',
  'LikeAny',
  'listagg',
  'ln',
  'log',
  'log10',
  'log1p',
  'log2',
  'lower',
  'ltrim',
  'map',
  'map_filter',
  'map_from_arrays',
  'map_keys',
  'map_values',
  'max',
  'md5',
  'min',
  'MinuteOfTimestamp',
  'monotonically_increasing_id',
  'month',
  'monthname',
  'named_struct',
  'nanvl',
  'NotLikeAll',
  'NotLikeAny',
  'nth_value',
  'ntile',
  'nullif',
  'nullifzero',
  'nvl',
  'nvl2',
  'overlay',
  'percent_rank',
  'percentile_approx',
  'pmod',
  'posexplode',
  'power',
  'quarter',
  'radians',
  'rand',
  'rank',
  'regexp_extract',
  'regexp_extract_all',
  'regexp_instr',
  'regexp_replace',
  'reverse',
  'rint',
  'rlike',
  'round',
  'RoundCeil',
  'RoundFloor',
  'row_number',
  'rtrim',
  'sec',
  'SecondOfTimestamp',
  'sha1',
  'sha2',
  'shuffle',
  'signum',
  'sin',
  'sinh',
  'size',
  'slice',
  'sqrt',
  'stack',
  'StartsWith',
  'String_lpad',
  'String_rpad',
  'substring',
  'sum',
  'tan',
  'tanh',
  'transform',
  'translate',
  'trim',
  'trunc',
  'try_add',
  'try_avg',
  'try_divide',
  'TryEval',
  'try_multiply',
  'try_subtract',
  'try_sum',
  'try_variant_get',
  'upper',
  'variant_get',
  'weekday',
  'weekofyear',
  'width_bucket',
  'xxhash64',
  'year',
  'YearOfWeek',
  'zeroifnull',
] as const;

/** Names that can be called, but resolve to something else, so that no call ever has them. */
export const CALLABLE_NAMES = ['PathExtract', 'rpad', 'shiftleft', 'shiftright', 'struct'] as const;

/** What `extract` becomes for an interval. */
export const INTERVAL_FIELD_FUNCTIONS = [
  'extractansiintervaldays',
  'extractansiintervalhours',
  'extractansiintervalminutes',
  'extractansiintervalmonths',
  'extractansiintervalseconds',
  'extractansiintervalyears',
  'extractintervaldays',
  'extractintervalhours',
  'extractintervalminutes',
  'extractintervalmonths',
  'extractintervalseconds',
  'extractintervalyears',
] as const;

/** Functions that are defined outside the table, where their names are checked against this type too. */
export type DefinedName =
  | 'AddInterval'
  | 'BitwiseAnd'
  | 'BitwiseOr'
  | 'BitwiseXor'
  | `Bitwise${'And' | 'Not' | 'Or' | 'Xor'}`
  | 'bloom_filter_agg'
  | 'date_add'
  | 'date_sub'
  | 'GetArrayItem'
  | 'GetMapValue'
  | 'grouping'
  | 'grouping_id'
  | 'knownfloatingpointnormalized'
  | 'might_contain'
  | 'UnaryMinus'
  | (typeof INTERVAL_FIELD_FUNCTIONS)[number];

/** The JVM methods that replace searches in binary values. */
type MethodName = `ByteArrayMethods.${'contains' | 'startsWith' | 'endsWith'}`;

/** What a call's `fn.name` can be compared with. */
export type FunctionName = (typeof ROW_NAMES)[number] | DefinedName | MethodName;

/** What `callFunction` can resolve. */
export type CallableName = (typeof ROW_NAMES)[number] | (typeof CALLABLE_NAMES)[number];

export function isFunction(fn: { readonly name: string }, ...names: readonly FunctionName[]): boolean {
  const known: readonly string[] = names;
  return known.includes(fn.name);
}

/** As `isFunction`, for a long list. */
export function isFunctionAmong(names: readonly FunctionName[]): (fn: { readonly name: string }) => boolean {
  const known: ReadonlySet<string> = new Set(names);
  return ({ name }) => known.has(name);
}
