import type { PythonFunction, PythonTableFunction } from '../catalog/entries.js';
import { newTable } from '../catalog/new-table.js';
import type { SessionCatalog } from '../catalog/session-catalog.js';
import { isAbout, type TableFact, withFacts } from '../catalog/table-facts.js';
import type { FunctionContext } from '../functions/builder.js';
import type { Table } from '../ir/table.js';
import { at } from '../support/collections.js';
import type { Name } from '../syntax/expression.js';
import type { Query } from '../syntax/query.js';
import type { Field } from '../types/data-type.js';
import { align, alignByName, mergeTwins } from './alignment.js';
import { Evidence, type OpenTable } from './evidence.js';
import { customaryType } from './naming.js';
import type { OwnerGuess } from './ownership.js';
import { shapeOf } from './queries.js';
import type { Shape } from './shape.js';
import { type Term, Weight } from './term.js';

export interface GuessedTable {
  /** As `SessionCatalog.storedName` gives it, or for files the format and the path. */
  readonly name: Name;
  readonly table: Table;
}

export type GuessedFunction = PythonFunction | PythonTableFunction;

/** The catalog entries that make the surveyed queries valid. */
export interface Guess {
  readonly tables: readonly GuessedTable[];
  readonly functions: readonly GuessedFunction[];
  readonly owners: readonly OwnerGuess[];
}

/** The only column of a table of which the SQL names none. */
const PLACEHOLDER = 'unknown_columns';

function hintByNames(row: Term, seen: Set<Term>): void {
  if (seen.has(row.root)) return;
  seen.add(row.root);
  if (row.isArray) hintByNames(row.element(), seen);
  for (const { name, term } of row.fields()) {
    const type = customaryType(name);
    if (type) term.hint(type, Weight.name);
    hintByNames(term, seen);
  }
}

function fieldsOf(row: Term): Field[] {
  return row.fields().map(({ name, term }) => ({ name, type: term.type([row.root]), nullable: true }));
}

function finished({ fullName, byPath, earlier, row, partitionColumns }: OpenTable): Table {
  const columns = fieldsOf(row);
  if (earlier) return newTable({ ...earlier, columns });
  if (!byPath) return newTable({ name: fullName, columns, partitionColumns, inferred: true });
  const [format, location] = [at(fullName, 0), at(fullName, 1)];
  return { ...newTable({ name: ['files'], columns, partitionColumns, format, location, inferred: true }), name: [] };
}

/** Gathers evidence from any number of queries, then guesses one catalog for all of them. */
export class Survey {
  private readonly evidence: Evidence;

  constructor(
    context: FunctionContext,
    private readonly facts: readonly TableFact[],
  ) {
    // Trying out functions must not use up the statement's ids and seeds, or add to its assumptions.
    let id = 0;
    this.evidence = new Evidence({ ...context, nextId: () => id++, nextSeed: () => 0n, assume: () => {} });
  }

  /** Gives the query's columns. `catalog` is read now, so it may change between calls. */
  add(query: Query, catalog: SessionCatalog): Shape {
    return shapeOf(query, { evidence: this.evidence, catalog, cte: () => undefined, outer: [], shapeOf });
  }

  /** Says that `table` was made from a query with these columns, so that its readers tell of that query's tables. */
  derive(table: Table, shape: Shape): void {
    this.evidence.bodies.set(table, shape);
  }

  solve(): Guess {
    const { tables, functions, tableFunctions, ownership, typing, positional, byName, expanded } = this.evidence;
    const rows = [
      ...[...tables.values()].map(({ row }) => row),
      ...[...tableFunctions.values()].map(({ result }) => result),
    ];
    for (const { fullName, row } of tables.values()) {
      const stated = this.facts.filter((fact) => isAbout(fact, fullName));
      for (const name of stated.flatMap((fact) => fact.partitionColumns ?? [])) row.field(name);
    }
    positional.forEach(mergeTwins);
    ownership.solve();
    align(positional, ownership, () => {
      byName.forEach(alignByName);
      for (const row of [...rows, ...expanded]) if (!row.isStruct) row.field(PLACEHOLDER);
    });
    typing.solve(() => {
      const seen = new Set<Term>();
      for (const row of rows) hintByNames(row, seen);
    });
    const scalars = [...functions.values()].map(
      ({ name, result }): GuessedFunction => ({ kind: 'python', name, returns: result.type(), deterministic: true }),
    );
    const generators = [...tableFunctions.values()].map(({ name, result }): GuessedFunction => {
      const columns = fieldsOf(result);
      return { kind: 'pythonTable', name, columns, deterministic: false, analyze: () => ({ columns }) };
    });
    return {
      tables: [...tables.values()].map((open) => ({
        name: open.fullName,
        table: withFacts(finished(open), this.facts),
      })),
      functions: [...scalars, ...generators],
      owners: ownership.guesses,
    };
  }
}
