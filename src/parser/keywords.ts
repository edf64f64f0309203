// The words that steer the grammar's lookahead. All arguments are token codes.

function setOf(words: string): ReadonlySet<string> {
  return new Set(words.split(' '));
}

/** The only words that cannot be a table's alias. */
export const JOIN_WORDS = setOf(
  'ANTI CROSS EXCEPT FULL INNER INTERSECT JOIN LATERAL LEFT MINUS NATURAL ON RIGHT SEMI UNION USING',
);
export const PREDICATE_WORDS = setOf('IS NOT ! IN BETWEEN LIKE ILIKE RLIKE REGEXP');
export const SUFFIX_STARTS = setOf('[ . :: : ? COLLATE');
export const ADDS_UNITS = setOf('TIMESTAMPADD DATEADD DATE_ADD');
export const COUNTS_UNITS = setOf('TIMESTAMPDIFF DATEDIFF DATE_DIFF TIMEDIFF');
/** Words that may begin an expression other than a column or a plain call. */
export const SPECIAL_WORDS: ReadonlySet<string> = new Set([
  ...setOf('NULL TRUE FALSE CASE CAST TRY_CAST EXISTS STRUCT INTERVAL EXTRACT SUBSTRING SUBSTR TRIM POSITION OVERLAY'),
  'GETARGUMENT',
  ...ADDS_UNITS,
  ...COUNTS_UNITS,
]);

const CLAUSE_WORDS = setOf('SELECT FROM WHERE HAVING QUALIFY LIMIT OFFSET UNION INTERSECT EXCEPT MINUS FOR');
const WORDS_BEFORE_BY = setOf('GROUP ORDER SORT CLUSTER DISTRIBUTE');

export function needsBy(word: string): boolean {
  return WORDS_BEFORE_BY.has(word);
}

export function startsClause(word: string, second: string, third: string): boolean {
  switch (word) {
    case 'LATERAL':
      return second === 'VIEW';
    case 'WINDOW':
      return third === 'AS';
    case 'PIVOT':
    case 'TABLESAMPLE':
      return second === '(';
    case 'UNPIVOT':
      return second === '(' || third === 'NULLS';
    case 'INSERT':
      return second === 'INTO' || second === 'OVERWRITE';
    case 'ROW':
      return second === 'FORMAT';
    default:
      return CLAUSE_WORDS.has(word) || (second === 'BY' && needsBy(word));
  }
}

export function startsOperand(code: string): boolean {
  return /^(?:\w|[-+~!*('`#:?]$)/.test(code);
}

const INFIX_WORDS = setOf('AND OR IS IN BETWEEN LIKE ILIKE RLIKE REGEXP DIV AS');

/** Tells a query from an expression that begins with a column named `from`, `table` and so on. */
export function startsQuery(word: string, second: string): boolean {
  if (word === 'SELECT') return second === '/*+' || startsOperand(second);
  if (word === 'DESCRIBE' || word === 'DESC') return second === 'HISTORY';
  if (word === 'VALUES') return startsOperand(second) && second !== '*' && !INFIX_WORDS.has(second);
  if (word !== 'WITH' && word !== 'FROM' && word !== 'TABLE') return false;
  return /^[\w`(]/.test(second) && !INFIX_WORDS.has(second);
}

/** What may follow a query in parentheses, inside a larger query. */
export const QUERY_CONTINUATIONS: ReadonlySet<string> = setOf(
  ') |> UNION INTERSECT EXCEPT MINUS ORDER SORT CLUSTER DISTRIBUTE LIMIT OFFSET',
);

/** BEGIN before one of these starts a transaction, and not a script. */
export const TRANSACTION_WORDS: ReadonlySet<string> = new Set(['', 'TRANSACTION', 'TRAN', 'WORK']);

const IDLE_COMMANDS = setOf(
  'ADD ANALYZE CALL COMMENT COMMIT CONVERT COPY DENY DESC DESCRIBE DFS FSCK GENERATE GRANT LIST LOAD MSCK OPTIMIZE ' +
    'REFRESH RELOAD REMOVE REORG REPAIR RESTORE REVOKE ROLLBACK SHOW SYNC TRUNCATE UNDROP VACUUM',
);
const IDLE_OBJECTS =
  '(?:BLOOMFILTER|CATALOG|CONNECTION|CREDENTIAL|GROUP|INDEX|MACRO|METASTORE|MODEL|POLICY|PROCEDURE|PROVIDER|' +
  'RECIPIENT|ROLE|SECRET|SERVER|SHARE|SINK|TAG|USER|VOLUME|LOCATION)';
const IDLE_FORMS = new RegExp(
  `^(?:${[
    `(?:CREATE(?: OR \\w+)?|DROP|ALTER) (?:(?:TEMP|TEMPORARY|EXTERNAL|FOREIGN|STORAGE|SERVICE|GOVERNED) )?${IDLE_OBJECTS}`,
    'ALTER (?:DATABASE|SCHEMA|NAMESPACE|MATERIALIZED|STREAMING|FUNCTION)',
    "CACHE SELECT|START TRANSACTION|UNSET TAG|(?:GET|PUT) '",
    '(?:EXPORT|IMPORT|LOCK|UNLOCK) (?:TABLE|DATABASE|EXTERNAL)',
    'DELETE (?:JARS?|FILES?|ARCHIVES?)',
    "SET (?:TAG ON|(?:ROLE|RECIPIENT|QUERY_TAGS|SESSION AUTHORIZATION)(?= [\\w`']))",
  ].join('|')}) `,
);

/** Whether a statement neither has a plan nor changes a later one, by its first few codes. */
export function hasNoPlan(head: readonly string[]): boolean {
  const [word = '', second = ''] = head;
  if (word === 'BEGIN') return TRANSACTION_WORDS.has(second);
  // The pattern takes long to compile, and most runs have only these.
  if (word === 'SELECT' || word === 'WITH' || word === 'INSERT' || (second === 'TABLE' && word === 'CREATE'))
    return false;
  return IDLE_COMMANDS.has(word) || IDLE_FORMS.test(`${head.join(' ')} `);
}

/** Whether the grammar lets a statement that starts so end in any text at all. */
export function isOpenEnded(head: readonly string[]): boolean {
  const [word, second] = head;
  if (word === 'SET') return second !== 'VAR' && second !== 'VARIABLE';
  if (word === 'CREATE' && head.includes('PROCEDURE')) return false;
  return word === 'ALTER' || word === 'RESET' || (word === 'CREATE' && second === 'WIDGET') || hasNoPlan(head);
}

/** For suggestions: words that are often misspelt, and then taken for an alias. */
export const COMMON_KEYWORDS: readonly string[] = [
  ...setOf('SELECT WITH INSERT CREATE DISTINCT FROM WHERE GROUP HAVING ORDER LIMIT UNION JOIN LEFT RIGHT INNER OVER'),
];
