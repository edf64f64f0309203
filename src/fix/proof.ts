// Whether the plan of the edited text is the one that the edits were made for.
import type { FindingRule } from '../report/result.js';
import { at, sum } from '../support/collections.js';
import { times } from '../support/text.js';
import { typeText } from '../types/type-text.js';
import type { Edit } from './proposals.js';
import type { PlannedStatement } from './statements.js';

const HARMS: readonly (readonly [FindingRule, string])[] = [
  ['inconsistent-rows', 'readers could then see different rows'],
  ['filter-applied-twice', 'a random filter would then be applied twice'],
  ['spark-fails', 'Spark would then fail to plan it'],
];

const findings = ({ outcome }: PlannedStatement, rule: FindingRule): number =>
  outcome.findings?.filter((finding) => finding.rule === rule).length ?? 0;

export const scanCount = ({ outcome }: PlannedStatement): number => sum(Object.values(outcome.scans ?? {}));

/** A column with no name is called by the text of its expression, which may hold ids. */
const columnsText = ({ columns }: PlannedStatement): string =>
  JSON.stringify(columns.map(({ name, type, unnamed }) => [unnamed || name, typeText(type)]));

function harmTo(before: PlannedStatement, after: PlannedStatement): string | undefined {
  if (columnsText(before) !== columnsText(after)) return 'the result would have other columns';
  return HARMS.find(([rule]) => findings(after, rule) > findings(before, rule))?.[1];
}

function missOf({ action, cte }: Edit, before: PlannedStatement, after: PlannedStatement): string | undefined {
  const [was, is] = [at(before.ctes, cte).result, after.ctes[cte]?.result];
  if (!is) return 'the edited text has other CTEs';
  if (action === 'drop-keyword')
    return was.decision === 'inlined' && is.decision === 'materialized'
      ? 'it is random, so its readers would get other rows without NOT MATERIALIZED'
      : undefined;
  if (is.decision !== 'materialized') return `Spark ${after.spark.version} would inline it all the same`;
  const [then, now] = [was.computed ?? 0, is.computed ?? 0];
  const mends = findings(after, 'inconsistent-rows') < findings(before, 'inconsistent-rows');
  return now < then || (now === then && (action !== 'share' || mends))
    ? undefined
    : `it would still be computed ${times(now)}`;
}

/** Each gives the reason against an edit, if it finds one. */
export interface Proof {
  flawOf(after: PlannedStatement): string | undefined;
  /** For a statement that may read the edited one, as a view. */
  harmToReader(before: PlannedStatement, after: PlannedStatement): string | undefined;
}

const scansMore = (before: PlannedStatement, after: PlannedStatement): string | undefined =>
  scanCount(after) > scanCount(before) ? 'there would be more scans' : undefined;

export function proofOf(edits: readonly Edit[], before: PlannedStatement): Proof {
  const shared = edits.filter(({ action }) => action === 'share').map(({ name }) => name);
  const costOf = shared.length > 0 ? scansMore : () => undefined;
  return {
    flawOf: (after) =>
      harmTo(before, after) ?? edits.flatMap((edit) => missOf(edit, before, after) ?? [])[0] ?? costOf(before, after),
    harmToReader(reader, after) {
      // A reader's own filters may keep rows from an expression that would throw on them.
      const there = reader.outcome.ctes?.filter(({ name }) => shared.includes(name));
      return harmTo(reader, after) ?? there?.flatMap(({ whatIf }) => whatIf?.unsafe ?? [])[0] ?? costOf(reader, after);
    },
  };
}

/** Spark inlines a CTE that was only given a name, so the plan must be the very same. */
export function proofOfNaming(before: PlannedStatement): Proof {
  return {
    flawOf(after) {
      if (findings(after, 'unused') > findings(before, 'unused'))
        return 'a CTE that only one copy reads would be left unused';
      const isSame = before.optimizedKey() === after.optimizedKey();
      return (
        harmTo(before, after) ?? (isSame ? undefined : 'it cannot be proved that one CTE in its place means the same')
      );
    },
    harmToReader: harmTo,
  };
}
