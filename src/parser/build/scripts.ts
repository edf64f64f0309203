// SELECT TRANSFORM, and its other spellings MAP and REDUCE.
import { SqlError } from '../../support/errors.js';
import type { Span } from '../../support/source.js';
import type { Expr } from '../../syntax/expression.js';
import type { Script } from '../../syntax/query.js';
import { type DataType, type Field, STRING } from '../../types/data-type.js';
import { invalid } from './errors.js';
import type { SelectClause } from './queries.js';

/** By the first word of each delimiter's clause, in the order in which plans print them. ESCAPED BY leaves no trace. */
const DELIMITER_KEYS = [
  ['FIELDS ', 'TOK_TABLEROWFORMATFIELD'],
  ['COLLECTION ', 'TOK_TABLEROWFORMATCOLLITEMS'],
  ['MAP ', 'TOK_TABLEROWFORMATMAPKEYS'],
  ['NULL ', 'TOK_TABLEROWFORMATNULL'],
  ['LINES ', 'TOK_TABLEROWFORMATLINES'],
] as const;

export function format(
  delimiters: readonly (readonly [word: string, text: string])[],
  span: Span,
): Script['inputFormat'] {
  const given = new Map(delimiters);
  if ((given.get('LINES ') ?? '\n') !== '\n') throw invalid("Lines can only be terminated by '\\n'.", span);
  return DELIMITER_KEYS.flatMap(([word, key]) => {
    const text = given.get(word);
    return text === undefined ? [] : [[key, text] as const];
  });
}

export function column(name: string, type: DataType | null): Field {
  return { name, type: type ?? STRING, nullable: true };
}

interface ScriptParts extends Omit<Script, 'schemaless'> {
  readonly items: readonly Expr[];
  readonly columns: readonly Field[] | null;
}

export function clause({ items, columns: listed, ...parts }: ScriptParts, span: Span): SelectClause {
  const columns = listed ?? [column('key', null), column('value', null)];
  const script = { ...parts, schemaless: !listed };
  return {
    hints: [],
    distinct: false,
    items,
    span,
    transform: (child) => ({ kind: 'Transform', script, columns, child, span }),
  };
}

export function quantified(span: Span): never {
  throw new SqlError('UNSUPPORTED_FEATURE.TRANSFORM_DISTINCT_ALL', 'TRANSFORM takes neither DISTINCT nor ALL.', span);
}

export function serde(span: Span): never {
  throw new SqlError('UNSUPPORTED_FEATURE.TRANSFORM_NON_HIVE', 'A SerDe needs Hive; use ROW FORMAT DELIMITED.', span);
}

export function recordClass(span: Span): never {
  throw invalid('Spark takes no record reader or writer class.', span);
}
