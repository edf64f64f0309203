import type {
  CatalogReader,
  CatalogRelation,
  DeclaredTableFunction,
  ScalarFunction,
  Variable,
} from '../catalog/entries.js';
import { keyOf } from '../catalog/names.js';
import { Registry } from '../catalog/registry.js';
import type { SessionCatalog } from '../catalog/session-catalog.js';
import { isAbout, type TableFact, withFacts } from '../catalog/table-facts.js';
import { builtInFunction } from '../functions/registry.js';
import { assumptionsOf } from '../infer/assumptions.js';
import { isPathName } from '../infer/relations.js';
import { type Guess, Survey } from '../infer/survey.js';
import type { Context } from '../support/context.js';
import { qualifiedName } from '../support/names.js';
import { didYouMean } from '../support/suggest.js';
import type { Query } from '../syntax/query.js';

/** The catalog as one statement sees it: with the user's facts laid over its tables, and guesses for what it lacks. */
export class StatementCatalog implements CatalogReader {
  /** Plans compare tables by identity. */
  private readonly amended = new Map<CatalogRelation, CatalogRelation>();
  private readonly guessedTables = new Registry<CatalogRelation>();
  private readonly guessedFunctions = new Registry<ScalarFunction>();
  private readonly guessedTableFunctions = new Registry<DeclaredTableFunction>();
  /** Put off until a name is unknown, since many files declare all that they use. */
  private pendingGuess: (() => void) | undefined;

  constructor(
    private readonly base: SessionCatalog,
    private readonly facts: readonly TableFact[],
  ) {}

  /** Guesses what `query` needs if `infers`, and tells the user what was taken for granted. */
  preparedFor(query: Query, infers: boolean, context: Context): this {
    if (infers) {
      this.pendingGuess = () => {
        const survey = new Survey(context, this.facts);
        survey.add(query, this.base);
        this.adopt(survey.solve(), context);
      };
    }
    this.checkFacts(infers, context);
    return this;
  }

  private guessed<T>(registry: Registry<T>): Registry<T> {
    this.pendingGuess?.();
    this.pendingGuess = undefined;
    return registry;
  }

  private adopt(guess: Guess, context: Context): void {
    for (const { name, table } of guess.tables) this.guessedTables.set(name, { kind: 'table', table });
    for (const fn of guess.functions) {
      if (fn.kind === 'python') this.guessedFunctions.set(fn.name, fn);
      else this.guessedTableFunctions.set(fn.name, fn);
    }
    for (const assumption of assumptionsOf(guess, this.base)) context.assume(assumption);
  }

  /** When tables are guessed, a fact may be meant for another file, so only a likely misspelling is worth a word. */
  private checkFacts(infers: boolean, context: Context): void {
    if (this.facts.length === 0) return;
    const names = [...this.base.tables().map((table) => table.name), ...this.guessed(this.guessedTables).names()];
    for (const fact of this.facts) {
      if (names.some((name) => isAbout(fact, name))) continue;
      const stated = qualifiedName(fact.table);
      const advice = didYouMean(
        stated,
        names.map((name) => qualifiedName(name.slice(-fact.table.length))),
      );
      if (advice || !infers)
        context.assume(`What is stated about ${stated} is ignored, since no table has that name.${advice}`);
    }
  }

  get currentDatabase(): string {
    return this.base.currentDatabase;
  }

  relation(name: readonly string[], database?: string): CatalogRelation | undefined {
    const relation = this.base.relation(name, database);
    if (relation?.kind === 'view') return relation;
    if (!relation || relation.table.inferred) {
      const guessed = this.guessed(this.guessedTables).get(
        isPathName(name) ? name : this.base.storedName(name, database),
      );
      if (guessed || !relation) return guessed;
    }
    const amended = this.amended.get(relation) ?? { kind: 'table', table: withFacts(relation.table, this.facts) };
    this.amended.set(relation, amended);
    return amended;
  }

  scalarFunction(name: readonly string[]): ScalarFunction | undefined {
    const declared = this.base.scalarFunction(name);
    return declared || builtInFunction(keyOf(name)) ? declared : this.guessed(this.guessedFunctions).get(name);
  }

  tableFunction(name: readonly string[]): DeclaredTableFunction | undefined {
    return this.base.tableFunction(name) ?? this.guessed(this.guessedTableFunctions).get(name);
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
