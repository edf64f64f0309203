import type { CteDeclaration } from '../cte/decision.js';
import type { TreeLine } from '../explain/tree-text.js';
import { createPrinter, type TextOptions } from '../ir/expression-text.js';
import type { Printer } from '../ir/function-def.js';
import type { LogicalPlan } from '../ir/plan.js';
import { isPhysical, type PhysicalPlan } from '../physical/operator.js';
import { compareText, groupBy, zip } from '../support/collections.js';
import type { Context } from '../support/context.js';
import { ADAPTIVE } from '../support/settings/general.js';
import { positionOf } from '../support/source.js';
import type { Query } from '../syntax/query.js';
import type { Statement } from '../syntax/statement.js';
import { advise } from './advice/advise.js';
import { isRandomOnPurpose } from './advice/form.js';
import type { Trial } from './advice/trial.js';
import { workloadOf } from './advice/workload.js';
import { causesOf } from './causes.js';
import { belongsTo } from './copies.js';
import type { Counts } from './counts.js';
import { describeDecision, exactNumber } from './decisions.js';
import { draw } from './drawing/draw.js';
import { type AnyPlan, ancestorsOf, originOf, type Run, tableName, tableOf } from './executed.js';
import { findingsOf, publish } from './findings.js';
import { caveatText, type FragileSharing, fragileSharing } from './fragile-sharing.js';
import { ignoreFaults } from './ignored.js';
import { type Measurement, measure, type Planned } from './measurement.js';
import { membershipOf } from './membership.js';
import { planNodes } from './plan-tree.js';
import { cachesOf, mergeTargetOf } from './reads.js';
import { repeatedWork } from './repeated-work.js';
import type { CteResult, Report, TableResult } from './result.js';

export interface ReportInput extends Planned {
  readonly statement: Statement;
  readonly query: Query;
  readonly ctes: readonly CteDeclaration[];
  readonly views: readonly CteDeclaration[];
  readonly analyzed: LogicalPlan;
  readonly shownPlan: PhysicalPlan;
  readonly context: Context;
  readonly text: TextOptions;
  /** The lines of the plan in simple mode, the only one with a margin. */
  readonly lines: readonly TreeLine<AnyPlan>[] | undefined;
  readonly withTree: boolean;
  readonly withWorkload: boolean;
  readonly withDrawing: boolean;
  /** Absent when no what-if is wanted. */
  readonly replan?: Trial['replan'] | undefined;
}

function tablesOf({ runs }: Measurement): TableResult[] {
  const scans = runs.flatMap(({ operator }) => {
    const table = tableOf(operator);
    return table ? [{ table, looped: !isPhysical(operator) }] : [];
  });
  const tables = Array.from(
    groupBy(scans, ({ table }) => tableName(table)),
    ([name, found]) => {
      const size = found[0]?.table.sizeInBytes;
      const inRecursion = found.filter(({ looped }) => looped).length;
      return {
        name,
        scans: found.length - inRecursion,
        ...(inRecursion > 0 && { inRecursion }),
        ...(size !== undefined && { bytes: exactNumber(size) }),
      };
    },
  );
  return tables.sort((a, b) => compareText(a.name, b.name));
}

/** Whether an operator stands in the step of a recursion that is not the CTE's own. */
function isInStep(run: Run, cte: number): boolean {
  return [run, ...ancestorsOf(run)].some(
    ({ operator, parent }) =>
      parent?.operator.kind === 'UnionLoopExec' &&
      parent.operator.loop.recursion === operator &&
      !belongsTo(parent.operator, cte),
  );
}

/** The nearest enclosing CTE that has several references. */
function repeaterOf(
  cte: CteDeclaration,
  { sites, computed }: Counts,
  { ctes, decisions }: ReportInput,
): CteDeclaration | undefined {
  const run = sites.find((site) => site.runs.length === computed)?.runs[0];
  const ids = (run ? originOf(run.operator) : []).map((entry) => entry.cte);
  const repeater = ids.slice(ids.indexOf(cte.id) + 1).find((id) => (decisions.get(id)?.references ?? 0) > 1);
  return ctes.find(({ id }) => id === repeater);
}

function measured(
  cte: CteDeclaration,
  input: ReportInput,
  measurement: Measurement,
  fragile: FragileSharing,
  printer: Printer,
): CteResult {
  const { source } = input.statement.span;
  const decided = describeDecision(cte, input.decisions.get(cte.id), source);
  const counts = measurement.countsOf(cte.id);
  const { computed, reads, sites } = counts;
  const partlyShared = computed > 1 && sites.some((site) => site.runs.length < computed);
  const guessed = sites.some((site) => site.runs.some((run) => tableOf(run.operator)?.inferred));
  const culprit = decided.references === 1 && computed > 1 ? repeaterOf(cte, counts, input) : undefined;
  return {
    ...decided,
    ...(decided.reason === 'non-deterministic' && isRandomOnPurpose(cte, input.ctes) && { reason: 'on-purpose' }),
    computed,
    reads,
    tables: Object.fromEntries(counts.tables),
    ...(partlyShared && { repeated: repeatedWork(counts) }),
    ...(sites.some((site) => site.runs.some((run) => isInStep(run, cte.id))) && { perStep: true }),
    ...(culprit && { repeatedBy: { name: culprit.name, line: positionOf(culprit.span).line } }),
    causes:
      cte.view && decided.references < 2
        ? []
        : causesOf(counts, { cte, source, settings: input.context.settings, printer }),
    ...(computed === 1 && fragile.has(cte.id) && { caveat: caveatText(fragile.get(cte.id), cte.span) }),
    ...(guessed && Number(decided.copies) > 1 && { uncertain: true }),
  };
}

function planWithOrigins(input: ReportInput): Pick<Report, 'plan' | 'margin' | 'viewMargin'> {
  const { ctes, views, shownPlan, text, lines, withTree } = input;
  const byId = new Map([...ctes, ...views].map((cte) => [cte.id, cte]));
  const members = membershipOf(shownPlan);
  const ctesOf = (operator: AnyPlan): CteDeclaration[] =>
    (members.get(operator) ?? []).flatMap((id) => byId.get(id) ?? []);
  const tree = withTree ? { plan: planNodes(shownPlan, ctesOf, createPrinter('plan', text)) } : {};
  if (!lines) return tree;
  // A literal may hold line breaks.
  const margin = (pick: (owners: CteDeclaration[]) => CteDeclaration | undefined): (string | null)[] => [
    null,
    ...lines.flatMap((line) => line.text.split('\n').map(() => pick(ctesOf(line.node))?.name ?? null)),
  ];
  return {
    ...tree,
    ...(ctes.length > 0 && { margin: margin((owners) => owners.find(({ view }) => !view)) }),
    ...(views.length > 0 && { viewMargin: margin(([innermost]) => (innermost?.view ? innermost : undefined)) }),
  };
}

export function buildReport(input: ReportInput): Report {
  const { views, analyzed, context, replan } = input;
  const { span: statement } = input.statement;
  const declarations = [...input.ctes, ...views];
  // What is amiss in a view with one reference is the doing of whatever reads it.
  const ctes = [...input.ctes, ...views.filter(({ view }) => view && view.references.length > 1)];
  const measurement = measure(input);
  const tables = tablesOf(measurement);
  const findings = findingsOf(ctes, analyzed, measurement, { ...context, statement });
  for (const span of [statement, ...views.map((view) => view.span)])
    for (const fault of ignoreFaults(span)) context.assume(fault);
  const [caches, mergeTarget] = [cachesOf(measurement.runs), mergeTargetOf(input.query, measurement.runs, input.text)];
  const fragile = fragileSharing(measurement.runs, context.settings);
  const printer = createPrinter('plan', { ...input.text, showIds: false });
  const results = new Map(declarations.map((cte) => [cte, measured(cte, input, measurement, fragile, printer)]));
  if (context.settings.get(ADAPTIVE)) {
    context.assume(
      'The initial adaptive plan shows no reuse, so counts come from the plan with adaptive execution off.',
    );
  }
  const isGuessed = measurement.runs.some(({ operator }) => tableOf(operator)?.inferred);
  const advice =
    replan &&
    advise(
      { analyzed, measurement, findings },
      { statement: input.statement, context, printer, ctes, isGuessed, replan },
    );
  const described = Array.from(results, ([cte, result]) => {
    const whatIf = advice?.whatIfs.get(cte);
    return whatIf ? { ...result, whatIf } : result;
  });
  const viewResults = zip(views, described.slice(input.ctes.length)).flatMap(([{ view }, result]) =>
    view ? { ...result, kind: view.kind } : [],
  );
  return {
    ...planWithOrigins(input),
    ctes: described.slice(0, input.ctes.length),
    ...(views.length > 0 && { views: viewResults }),
    scans: Object.fromEntries(tables.filter((table) => table.scans > 0).map((table) => [table.name, table.scans])),
    tables,
    ...(caches.length > 0 && { caches }),
    ...(mergeTarget && { mergeTarget }),
    findings: publish(findings, statement.source),
    ...(input.withWorkload && { workload: workloadOf(measurement, declarations) }),
    ...(input.withDrawing && {
      drawing: draw({
        statement,
        declarations,
        measurement,
        findings,
        fixed: advice?.fixed,
        printer: createPrinter('plan', input.text),
      }),
    }),
  };
}
