import { type Analysis, type AnalyzeOptions, analyzeExpression } from '../analyzer/analyze.js';
import type { CatalogReader } from '../catalog/entries.js';
import { asGuessed } from '../catalog/guessed.js';
import type { SessionCatalog } from '../catalog/session-catalog.js';
import type { CteDecision } from '../cte/decision.js';
import type { SparkFailure } from '../cte/spark-failure.js';
import { explicitCast } from '../functions/core/cast.js';
import { evaluate } from '../functions/core/evaluate.js';
import { isConstant, typedAs, type Unknown } from '../functions/core/unknown.js';
import { withoutPlaceholders } from '../infer/alignment.js';
import { newAlias, project } from '../ir/build.js';
import type { Expression, Literal } from '../ir/expression.js';
import type { LogicalPlan } from '../ir/plan.js';
import { hasSubquery } from '../ir/subqueries.js';
import type { TableColumn } from '../ir/table.js';
import { seededValue, withLocalValues } from '../optimizer/subqueries/local-value.js';
import type { ParseOptions } from '../parser/options.js';
import type { PhysicalPlan } from '../physical/operator.js';
import type { PhysicalPlans } from '../physical/prepare.js';
import { type Context, createContext } from '../support/context.js';
import { SqlError } from '../support/errors.js';
import type { Span } from '../support/source.js';
import { standInNote } from '../support/stand-ins.js';
import type { Expr } from '../syntax/expression.js';
import type { Query } from '../syntax/query.js';
import type { Statement } from '../syntax/statement.js';
import { type DataType, STRING, toField } from '../types/data-type.js';
import { type CommandContext, findRepeatedName } from './commands/command.js';
import type { SessionEnvironment } from './environment.js';
import { type Guessed, withGuesses } from './guessing.js';
import { StatementCatalog } from './statement-catalog.js';
import type { VariableValues } from './variables.js';

export interface Observers {
  onDecisions?(decisions: readonly CteDecision[]): void;
  onSparkFailure?(cteId: number, failure: SparkFailure): void;
  onLogicalRule?(name: string, plan: LogicalPlan): void;
  onPhysicalRule?(name: string, plan: PhysicalPlan): void;
}

export interface Plans extends PhysicalPlans {
  readonly optimized: LogicalPlan;
}

/** The stages of the pipeline, bound to the context of one statement. */
export class Execution implements CommandContext {
  readonly assumptions = new Set<string>();
  readonly context: Context;
  /** A CREATE … AS is analyzed for its columns and again for its plan, which must not both run the check rules. */
  private readonly analyses = new Map<Query, Guessed<Analysis>>();
  private parserAssumptions: readonly string[] = [];

  constructor(
    readonly environment: SessionEnvironment,
    readonly inSchema: boolean,
    /** A guess counts only if the optimizer and the planner accept it too, which is slow to find out. */
    private readonly triesPlans = false,
  ) {
    const { parts, clock, cache } = environment;
    this.context = createContext(parts.conf.settings, {
      now: clock.now,
      hasSymbolicClock: clock.isSymbolic,
      standsIn: environment.infers,
      firstId: cache.firstFreeId,
      cachedIds: cache.columnIds,
      assumptions: this.assumptions,
    });
  }

  get catalog(): SessionCatalog {
    return this.environment.parts.catalog;
  }

  get infers(): boolean {
    return this.environment.infers;
  }

  parse(span: Span): Statement {
    const { settings } = this.context;
    const values = this.variableValues();
    const options: ParseOptions = {
      settings,
      substitute: (name, inText) => values.text(name, inText),
      standIns: {
        forAll: this.infers,
        allows: (name) => this.infers || values.isOpen(name),
        note: (name, treatment) => this.context.assume(standInNote(name, treatment)),
        faultOf: this.infers && !this.inSchema ? (statement) => this.faultOf(statement) : undefined,
      },
      onExtension: (construct) =>
        this.context.assume(
          `Spark ${settings.spark.version} lacks ${construct}, which Databricks has; this plan is a model of it.`,
        ),
      onAssumption: this.context.assume,
      constantText: (expression) => {
        const constant = this.constant(expression);
        const value = constant && evaluate(typedAs(constant, STRING), this.context);
        return typeof value === 'string' ? value : undefined;
      },
    };
    const statement = this.environment.parts.parser.parseStatement(span, options);
    this.parserAssumptions = [...this.assumptions];
    return statement;
  }

  /** `check` may refuse an analysis, which has the guesses revised as an error of the analyzer does. */
  private analyzeAfresh(query: Query, check?: (analysis: Analysis) => void): Guessed<Analysis> {
    const { parts, facts, cache } = this.environment;
    const work = (catalog: CatalogReader, context: Context): Analysis => {
      const analysis = parts.analyzer.analyze(query, catalog, context, this.analyzeOptions());
      check?.(analysis);
      if (this.triesPlans) this.plan(analysis.plan, {}, context);
      return analysis;
    };
    if (!this.infers) {
      const catalog = new StatementCatalog(this.catalog, facts, this.context.settings);
      catalog.checkFacts(this.context);
      return { value: work(catalog, this.context), guess: undefined };
    }
    const guessed = withGuesses(query, this.catalog, facts, this.context, work);
    if (guessed.guess?.tables.length && cache.entries.values().length > 0) {
      this.context.assume(
        'A cache over guessed tables is found only where it is read by name and has no WITH. Pass --schema.',
      );
    }
    return guessed;
  }

  private analyzed(query: Query): Guessed<Analysis> {
    const guessed = this.analyses.get(query) ?? this.analyzeAfresh(query);
    this.analyses.set(query, guessed);
    return guessed;
  }

  /** An analysis that fails leaves no assumptions, and one that succeeds is kept for later. */
  private faultOf(statement: Statement): SqlError | undefined {
    const query = 'query' in statement ? statement.query : undefined;
    const before = new Set(this.assumptions);
    try {
      if (query) this.analyze(query);
      return undefined;
    } catch (error) {
      if (!(error instanceof SqlError)) throw error;
      for (const assumption of this.assumptions) if (!before.has(assumption)) this.assumptions.delete(assumption);
      return error;
    }
  }

  analyze(query: Query): Analysis {
    return this.analyzed(query).value;
  }

  /** The same statement with other guesses, if there are any under which `query` can be planned as well as analyzed. */
  guessedAgain(query: Query): Execution | undefined {
    if (this.triesPlans || !this.analyzed(query).guess) return undefined;
    const again = new Execution(this.environment, this.inSchema, true);
    for (const assumption of this.parserAssumptions) again.assumptions.add(assumption);
    try {
      again.analyze(query);
      return again;
    } catch (error) {
      if (error instanceof SqlError) return undefined;
      throw error;
    }
  }

  selectsGuessedColumns(query: Query): boolean {
    return this.analyzed(query).guess?.output().isOpen ?? false;
  }

  storedColumns(query: Query): TableColumn[] {
    const first = this.analyzed(query);
    if (!first.guess) return first.value.columns.map(toField);
    const repeatIn = ({ columns }: Analysis): string | undefined =>
      findRepeatedName(withoutPlaceholders(columns), this);
    const refuseRepeats = (analysis: Analysis): void => {
      const name = repeatIn(analysis);
      if (name !== undefined)
        throw new SqlError('COLUMN_ALREADY_EXISTS', `The query has two columns named \`${name}\`.`);
    };
    const { value, guess } = repeatIn(first.value) === undefined ? first : this.analyzeAfresh(query, refuseRepeats);
    const output = guess?.output();
    return withoutPlaceholders(
      value.columns.map((column, position) =>
        output?.hasGuessedType(column.name, position) ? asGuessed(toField(column)) : toField(column),
      ),
    );
  }

  /** Optimizes and plans. `context` differs from the statement's own for a what-if, whose assumptions are not shown. */
  plan(analyzed: LogicalPlan, observers: Observers = {}, context = this.context): Plans {
    const { parts, cache } = this.environment;
    const { onDecisions, onSparkFailure, onLogicalRule, onPhysicalRule } = observers;
    const optimized = parts.optimizer.optimize(analyzed, context, {
      cache: cache.entries.values(),
      onDecisions,
      onSparkFailure,
      onRule: onLogicalRule && ((name, _before, after) => onLogicalRule(name, after)),
    });
    const onRule =
      onPhysicalRule && ((name: string, _before: PhysicalPlan, after: PhysicalPlan) => onPhysicalRule(name, after));
    return { optimized, ...parts.planner.plan(optimized, context, { onRule }) };
  }

  constant(expression: Expr, type?: DataType): Literal | Unknown | undefined {
    const { context } = this;
    const resolved = analyzeExpression(expression, this.catalog, context, this.analyzeOptions());
    // The optimizer knows how to fold it, replaced functions and the clock included.
    const fold = (value: Expression): Expression => {
      const plan = project([newAlias(value, 'value', context)], { kind: 'OneRowRelation' });
      const folded = this.environment.parts.optimizer.optimize(plan, context, {});
      const [result] = folded.kind === 'Project' ? folded.projectList : [];
      return result?.kind === 'Alias' ? result.child : value;
    };
    const folded = fold(type ? explicitCast(resolved, type, false, context) : resolved);
    const known = withLocalValues(folded);
    const value = known === folded || hasSubquery(known) ? known : fold(known);
    return isConstant(value) ? value : seededValue(value, context);
  }

  private variableValues(): VariableValues {
    return this.environment.placeholders.values(this.context.settings, this.catalog.manager.variables, this.infers);
  }

  private analyzeOptions(): AnalyzeOptions {
    return { parameters: this.variableValues().parameters() };
  }
}
