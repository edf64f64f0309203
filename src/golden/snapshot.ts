// From a statement's result to what a golden file holds of it.
import { DEFAULT_CATALOG, DEFAULT_DATABASE } from '../catalog/names.js';
import { flattened } from '../report/flatten.js';
import { type Place, placeOf, subjectOf } from '../report/place.js';
import type { CteResult, Finding, Result } from '../report/result.js';
import { compareText, groupBy } from '../support/collections.js';
import { quoteIfNeeded } from '../support/names.js';
import { oneLine } from '../support/text.js';
import { type Counts, type CteFacts, type Facts, normalized } from './format.js';

interface Spot {
  readonly file?: string;
  readonly line: number;
  readonly cell?: number;
}

/** A statement as it is planned now. Only its facts are stored. */
export interface Snapshot extends Facts {
  readonly place: Spot;
  readonly definesView: boolean;
  readonly ctePlaces: ReadonlyMap<string, Spot>;
  /** Of the tables whose size is known. */
  readonly sizes: Counts;
}

const nameText = (name: string): string => oneLine(quoteIfNeeded(name));

/** Lines move, so one about a place is stored by its rule alone. */
export function findingText(finding: Finding): string {
  const subject = subjectOf(finding);
  return subject === undefined ? finding.rule : `${finding.rule}: ${nameText(subject)}`;
}

const DEFAULTS = new RegExp(`^${DEFAULT_CATALOG}\\.(${DEFAULT_DATABASE}\\.)?`);
export const tableText = (name: string): string => oneLine(name.replace(DEFAULTS, ''));
export const IN_RECURSION = ' in a recursive CTE';

function cteFacts({ decision, reason, references, computed = 0, reads = 0 }: CteResult): CteFacts {
  return { decision, reason, references, computed, reads };
}

/** Namesakes are numbered by their facts, since their order in the SQL means nothing. */
export function labelled<C extends { readonly name: string; readonly facts: CteFacts }>(
  ctes: readonly C[],
): [string, C][] {
  return [...groupBy(ctes, ({ name }) => name)].flatMap(([name, namesakes]) =>
    namesakes
      .sort((a, b) => compareText(JSON.stringify(a.facts), JSON.stringify(b.facts)))
      .map((cte, i): [string, C] => [i > 0 ? `${name} (${i + 1})` : name, cte]),
  );
}

function scanCounts({ tables = [] }: Result): Counts {
  const counts = tables.flatMap(({ name, scans, inRecursion = 0 }): [string, number][] => [
    [tableText(name), scans],
    [tableText(name) + IN_RECURSION, inRecursion],
  ]);
  return new Map(counts.filter(([, count]) => count > 0));
}

function operatorCounts({ plan }: Result): Counts {
  const operators = (plan ? flattened(plan) : []).map((node) => node.operator);
  const costly = operators.filter((name) => /^(Broadcast)?Exchange$|Join$|^CartesianProduct$/.test(name));
  return new Map(Array.from(groupBy(costly, String), ([name, all]) => [name, all.length]));
}

const spotAt = ({ line = 1, cell }: Place): Spot => ({ line, ...(cell !== undefined && { cell }) });

/** A CTE of another dbt model is shown there. One of a schema's view is shown where it is read. */
function spotOf(cte: CteResult, result: Result): Spot {
  if (cte.file === undefined) return spotAt(placeOf(cte, result));
  return result.model === undefined ? spotAt(result) : { file: cte.file, ...spotAt(placeOf(cte, result)) };
}

/** `result` must have been explained with `stable`. */
export function snapshotOf(result: Result): Snapshot {
  const ctes = labelled((result.ctes ?? []).map((cte) => ({ name: nameText(cte.name), facts: cteFacts(cte), cte })));
  return {
    ctes: new Map(ctes.map(([label, { facts }]) => [label, facts])),
    findings: (result.findings ?? []).map(findingText),
    scans: scanCounts(result),
    operators: operatorCounts(result),
    plan: normalized(result.explain ?? '').trimEnd(),
    place: spotAt(result),
    definesView: result.definesView ?? false,
    ctePlaces: new Map(ctes.map(([label, { cte }]) => [label, spotOf(cte, result)])),
    sizes: new Map(
      (result.tables ?? []).flatMap(({ name, bytes }) =>
        bytes === undefined ? [] : [[tableText(name), Number(bytes)]],
      ),
    ),
  };
}
