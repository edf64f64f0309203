import { DEFAULT_CATALOG, DEFAULT_DATABASE, keyOf } from '../../catalog/names.js';
import { viewId } from '../../cte/views.js';
import { expressionKey } from '../../ir/canonical.js';
import type { Expression } from '../../ir/expression.js';
import type { Project } from '../../ir/plan.js';
import { tagged } from '../../ir/tags.js';
import { qualifiedName } from '../../support/names.js';
import type { Span } from '../../support/source.js';
import type { Query } from '../../syntax/query.js';

function usualName(name: readonly string[]): string {
  if (name.length < 3 || name[0] !== DEFAULT_CATALOG) return qualifiedName(name);
  return qualifiedName(name.slice(name[1] === DEFAULT_DATABASE ? 2 : 1));
}

/** Tags one use of a view, or with `args` one call of a table function, so that the report can count them. */
export function asViewBody(
  body: Project,
  { name, span }: { readonly name: readonly string[]; readonly span?: Span | undefined },
  query: Query,
  reference: Span,
  args?: readonly Expression[],
): Project {
  const kind = args ? 'function' : 'view';
  const id = viewId(`${kind} ${keyOf(name)}`, args?.map(expressionKey));
  const definition = span ?? { ...query.span, focus: undefined };
  return tagged(body, { view: { id, kind, name: usualName(name), definition, reference } });
}
