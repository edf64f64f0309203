import { SERVICE_FUNCTIONS } from '../catalog/service-functions.js';
import type { SessionCatalog } from '../catalog/session-catalog.js';
import { builtInNames } from '../functions/registry.js';
import { groupBy, partition } from '../support/collections.js';
import { qualifiedName, quoteIfNeeded } from '../support/names.js';
import { didYouMean } from '../support/suggest.js';
import { shellWord } from '../support/text.js';
import { typeSql } from '../types/type-text.js';
import type { Guess, GuessedTable } from './survey.js';
import type { GuessedFunction, Role } from './unknown-functions.js';

const MOST_LISTED = 6;

function listed(items: readonly string[]): string {
  const more = items.length - MOST_LISTED;
  return more > 1 ? `${items.slice(0, MOST_LISTED).join(', ')} and ${more} more` : items.join(', ');
}

const ROLE_TEXTS: Readonly<Record<Role, string>> = {
  python: 'a deterministic Python UDF',
  jvm: 'a deterministic JVM function',
  aggregate: 'an aggregate function',
  generator: 'a generator',
  table: 'a Python table function',
};

function functionText({ role, returns, className, entry }: GuessedFunction): string {
  const name = qualifiedName(entry.name);
  const what = ROLE_TEXTS[role] + (role === 'table' || role === 'generator' ? '' : ` that returns ${typeSql(returns)}`);
  if (SERVICE_FUNCTIONS.includes(name.toLowerCase())) return `The columns of ${name}() are guessed from the SQL.`;
  if (className !== undefined) return `${name}() is known only by its class, and is taken for ${what}.`;
  // Most unknown names are the user's own, and a short one is near to many built-ins.
  const alike = builtInNames().filter((other) => other.startsWith(name.slice(0, 2).toLowerCase()));
  const advice = role === 'python' || role === 'table' ? ' Declare it with CREATE FUNCTION.' : '';
  return `${name}() is unknown, and is taken for ${what}.${advice}${didYouMean(name, alike)}`;
}

/** A few sentences on what was guessed, each with the way to remove the guess. */
export function assumptionsOf({ tables, functions, owners, deltaTables }: Guess, catalog: SessionCatalog): string[] {
  const shown = ({ name, table }: GuessedTable): string =>
    table.name.length > 0 ? catalog.shortName(name) : qualifiedName(name);
  const lines: string[] = [];
  const [open, derived] = partition(tables, ({ table }) => table.inferred === true);
  if (open.length > 0) {
    lines.push(
      `No schema for ${listed(open.map(shown))}: columns and types are guessed from the SQL. ` +
        'Pass --schema; `cte-explain schema FILE` prints the guesses as DDL to edit.',
    );
  }
  if (derived.length > 0)
    lines.push(`Some column types in ${listed(derived.map(shown))} are not known, and are guessed from the SQL.`);
  for (const name of deltaTables) {
    lines.push(`${catalog.shortName(name)} is taken for a Delta table, since Parquet would refuse this write.`);
  }
  const unsized = tables.filter(({ table }) => table.sizeInBytes === undefined && table.name.length > 0).map(shown);
  if (unsized.length > 0) {
    lines.push(
      `No size for ${listed(unsized)}, and a table of unknown size is never broadcast. Pass --size ${shellWord(`${unsized[0]}=SIZE`)}.`,
    );
  }
  if (owners.length > 0) {
    const groups = [...groupBy(owners, ({ owner }) => owner)].map(([{ name }, columns]) => {
      const more = columns.length > 2 ? ` and ${columns.length - 2} more` : '';
      return `${columns
        .slice(0, 2)
        .map(({ column }) => quoteIfNeeded(column))
        .join(', ')}${more} in ${name || 'a struct'}`;
    });
    const rest = groups.length > MOST_LISTED ? '; and so on' : '';
    lines.push(
      `Unqualified columns are taken to be: ${groups.slice(0, MOST_LISTED).join('; ')}${rest}. Qualify them, or pass --schema.`,
    );
  }
  return [...lines, ...functions.map(functionText)];
}
