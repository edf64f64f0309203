import type {
  CatalogReader,
  CatalogRelation,
  DeclaredTableFunction,
  ScalarFunction,
  Variable,
} from '../catalog/entries.js';
import { type TableFact, withFacts } from '../catalog/table-facts.js';

/** The catalog as one statement sees it: with the facts that the user stated laid over its tables. */
export class StatementCatalog implements CatalogReader {
  /** Plans compare tables by identity. */
  private readonly amended = new Map<CatalogRelation, CatalogRelation>();

  constructor(
    private readonly base: CatalogReader,
    private readonly facts: readonly TableFact[],
  ) {}

  get currentDatabase(): string {
    return this.base.currentDatabase;
  }

  relation(name: readonly string[], database?: string): CatalogRelation | undefined {
    const relation = this.base.relation(name, database);
    if (relation?.kind !== 'table') return relation;
    const amended = this.amended.get(relation) ?? { kind: 'table', table: withFacts(relation.table, this.facts) };
    this.amended.set(relation, amended);
    return amended;
  }

  scalarFunction(name: readonly string[]): ScalarFunction | undefined {
    return this.base.scalarFunction(name);
  }

  tableFunction(name: readonly string[]): DeclaredTableFunction | undefined {
    return this.base.tableFunction(name);
  }

  variable(name: string): Variable | undefined {
    return this.base.variable(name);
  }

  relationNames(): string[] {
    return this.base.relationNames();
  }

  functionNames(): string[] {
    return this.base.functionNames();
  }
}
