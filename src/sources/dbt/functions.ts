// The functions that exist by the time that dbt runs a model.
import { splitStatements } from '../../parser/parse.js';
import type { Json } from '../../support/json.js';
import { type Span, spanText } from '../../support/source.js';
import { compiledSqlOf, type Manifest, rawSqlOf, relationOf } from './manifest.js';
import { entriesAt, textAt } from './values.js';

/** A setting or a temporary function stays in the hook's own connection, which need not be a model's. */
const LASTS = /^create\s+(?:or\s+replace\s+)?function\b/i;

const sqlOf = (node: Json): string => compiledSqlOf(node) ?? rawSqlOf(node) ?? '';

function creationOf(node: Json): string {
  const parameters = entriesAt(node, 'arguments').map(([, one]) => {
    const fallback = textAt(one, 'default_value');
    return `${textAt(one, 'name')} ${textAt(one, 'data_type')}${fallback ? ` default ${fallback}` : ''}`;
  });
  const body = textAt(node, 'language') === 'python' ? 'language python as $$ $$' : `return ${sqlOf(node)}`;
  const name = relationOf(node, textAt(node, 'name') ?? '');
  return `create or replace function ${name}(${parameters.join(', ')}) returns ${textAt(node.optional('returns'), 'data_type')} ${body}`;
}

/** The statements that make those of `on-run-start`, and the project's own. */
export function functionsOf(manifest: Manifest): Span[] {
  // dbt 2 does not compile a hook, but one with no Jinja needs none.
  const hooks = [...manifest.nodes.values()]
    .filter(({ type, name }) => type === 'operation' && name.includes('on-run-start'))
    .map((node) => ({ name: node.file, text: sqlOf(manifest.details(node)) }));
  const own = manifest
    .functions()
    .map((node) => ({ name: textAt(node, 'original_file_path') ?? '', text: creationOf(node) }));
  return [...hooks, ...own].flatMap(splitStatements).filter((span) => LASTS.test(spanText(span)));
}
