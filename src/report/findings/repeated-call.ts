import { conjuncts } from '../../ir/build.js';
import { expressionKey } from '../../ir/canonical.js';
import type { Call, Expression, PythonUdf } from '../../ir/expression.js';
import { expressionTree } from '../../ir/expression-tree.js';
import { isDeterministic } from '../../ir/patterns.js';
import { referencesOf } from '../../ir/properties.js';
import { isPhysical } from '../../physical/operator.js';
import { distinctBy, groupBy } from '../../support/collections.js';
import { type Span, spanKey, spanText } from '../../support/source.js';
import { times } from '../../support/text.js';
import { type AnyPlan, ancestorsOf, childrenOf, expressionsIn, type Run } from '../executed.js';
import { hasFewRows } from '../few-rows.js';
import { inputsOf, sizeOfTables } from '../sizes.js';
import type { FindingCheck, PlacedRemark } from './check.js';
import type { Scene } from './scene.js';
import { quoted } from './wording.js';

type Costly = (Call | PythonUdf) & { readonly span: Span };

/** The analyzer gives a deterministic call a span only if it is costly. */
const isCostly = (e: Expression): e is Costly =>
  (e.kind === 'Call' || e.kind === 'PythonUdf') &&
  e.span !== undefined &&
  isDeterministic(e) &&
  referencesOf(e).size > 0;

/** The outermost costly calls. One in a branch is left out, since the rows that skip it may be those that it fails on. */
function callsIn(e: Expression): Costly[] {
  if (isCostly(e)) return [e];
  if (e.kind === 'Lambda') return [];
  const tested = e.kind === 'If' ? e.condition : e.kind === 'CaseWhen' ? e.branches[0]?.condition : undefined;
  return (tested ? [tested] : expressionTree.children(e)).flatMap(callsIn);
}

interface Evaluation {
  readonly call: Costly;
  readonly run: Run;
}

/** Spark computes equal subexpressions of one operator once, except, in older releases, in a filter with codegen. */
function evaluationsIn(run: Run, { spark }: Scene): Evaluation[] {
  const { operator } = run;
  if (!isPhysical(operator) || childrenOf(operator).length === 0 || run.forBloomFilter) return [];
  const calls = expressionsIn(operator).flatMap(callsIn);
  const repeats =
    operator.kind === 'FilterExec' && operator.stage !== undefined && !spark.has('sharesSubexpressionsInFilters');
  return (repeats ? calls : distinctBy(calls, expressionKey)).map((call) => ({ call, run }));
}

/** The same for the copies of a call over the same columns, whichever fields each of them parses. */
const identityOf = ({ call }: Evaluation): string =>
  `${[...referencesOf(call)].map(({ id }) => id)} ${spanText(call.span).replace(/\s+/g, '').toLowerCase()}`;

/** A Python UDF runs in an operator of its own, below the filter that it serves. */
function servesFilter({ operator, parent }: Run): boolean {
  const reader: AnyPlan | undefined = operator.kind === 'BatchEvalPythonExec' ? parent?.operator : operator;
  return reader?.kind === 'FilterExec';
}

function servesJoin({ call, run: { operator, parent } }: Evaluation): boolean {
  const isUdf = operator.kind === 'BatchEvalPythonExec';
  const filter = isUdf ? parent?.operator : operator;
  const tests = filter?.kind === 'FilterExec' ? conjuncts(filter.condition) : [];
  const own = tests.filter((e) =>
    isUdf ? operator.results.some((result) => referencesOf(e).has(result)) : callsIn(e).includes(call),
  );
  return own.length > 0 && own.every((e) => e.kind === 'IsNotNull' && e.tags?.inferred);
}

function remarkOn(first: Evaluation, alike: readonly Evaluation[], { settings }: Scene): PlacedRemark[] {
  const { call, run } = first;
  const stream = new Set([run, ...ancestorsOf(run)]);
  const all = alike.filter((other) => stream.has(other.run));
  if (all.length < 2 || hasFewRows(run.operator, settings)) return [];
  const text = spanText(call.span);
  const name = text.slice(0, text.indexOf('(')).trim();
  const inFilters = all.filter((other) => servesFilter(other.run)).length;
  const isCopied = new Set(all.map((other) => spanKey(other.call.span))).size < all.length;
  const copier = all.some(servesJoin) ? 'the IS NOT NULL that a join on its result implies' : 'each test of its result';
  const why = isCopied ? `Spark copies it into ${copier}` : 'each mention is computed by itself';
  const where = [`${times(inFilters)} to filter`, ...(all.length > inFilters ? ['again for the rows that pass'] : [])];
  const inputs = inputsOf(run.operator);
  return [
    {
      span: call.span,
      message: `${name}() runs up to ${times(all.length)} for a row, ${where.join(' and ')}, because ${why}`,
      remedy: `Add \`LATERAL VIEW explode(array(${quoted(call.span) ?? `${name}(...)`})) once AS computed\` after its FROM clause, and write \`computed\` in its place. No filter moves through that`,
      size: sizeOfTables(all.slice(1).flatMap(() => inputs)),
      operators: all.map((other) => other.run.operator),
    },
  ];
}

export const repeatedCall: FindingCheck = {
  name: 'repeated-call',
  doc: 'A UDF or a costly parse, such as `from_json`, runs more than once for a row.',
  find: (scene) =>
    [
      ...groupBy(
        scene.measurement.runs.flatMap((run) => evaluationsIn(run, scene)),
        identityOf,
      ).values(),
    ].flatMap((alike) => {
      // Runs come children first.
      const first = alike.find(({ run }) => servesFilter(run));
      return first ? remarkOn(first, alike, scene) : [];
    }),
};
