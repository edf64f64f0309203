import type { FunctionContext } from '../functions/builder.js';
import type { Table } from '../ir/table.js';
import type { Name } from '../syntax/expression.js';
import type { Query } from '../syntax/query.js';
import type { ShapePair } from './alignment.js';
import { Ownership } from './ownership.js';
import type { Owner, Shape } from './shape.js';
import type { Term } from './term.js';
import { Typing } from './typing.js';

export interface OpenTable extends Owner {
  /** In full. For files that are read by path, the format and the path. */
  readonly fullName: Name;
  readonly byPath: boolean;
  /** The table as an earlier statement made it, without listing all its columns. */
  readonly earlier?: Table | undefined;
  partitionColumns: readonly string[];
}

interface OpenFunction {
  readonly name: Name;
  /** For a table function, a struct of its columns. */
  readonly result: Term;
}

/** All that walking the SQL gathers. The maps are by the key of the name. */
export class Evidence {
  readonly tables = new Map<string, OpenTable>();
  readonly functions = new Map<string, OpenFunction>();
  readonly tableFunctions = new Map<string, OpenFunction>();
  /** The structs that `.*` or `inline` expands. */
  readonly expanded: Term[] = [];
  readonly ownership = new Ownership();
  readonly typing: Typing;
  /** Lists of columns that pair up by position. */
  readonly positional: ShapePair[] = [];
  /** Lists of columns of which the second must have each column of the first, by name. */
  readonly byName: ShapePair[] = [];
  /** The views, SQL functions and created tables seen so far, so that each is walked once. */
  readonly bodies = new Map<object, Shape>();
  /** The left side of each UNION, which a recursive CTE's references read. */
  readonly anchors = new Map<Query, Shape>();

  constructor(context: FunctionContext) {
    this.typing = new Typing(context);
  }
}
