import { basename } from 'node:path';
import type { ChangedStatement } from '../../golden/changed-statements.js';
import {
  type CheckRun,
  comparedNothing,
  exitStatus,
  isFailure,
  type Outcome,
  type PlacedChange,
  regresses,
} from '../../golden/outcome.js';
import type { Drawing } from '../../report/drawing/drawing.js';
import { placeOf, placeText } from '../../report/place.js';
import { briefBytes } from '../../support/bytes.js';
import { groupBy, partition } from '../../support/collections.js';
import { assumptionLines } from '../check-assumptions.js';
import {
  bulkLines,
  closingCount,
  meaning,
  nothingComparedText,
  stateOf,
  toldOutcomes,
  upgradeLines,
} from '../check-text.js';
import { diagnostic } from '../diagnostics.js';
import type { RankedRemark, Remark, StatementData, StatementRow, Tone } from './data.js';
import { htmlFile, pack, unpack } from './file.js';
import { remarkOf, statementData } from './statement.js';
import { comparedPlans } from './stored-plan.js';

const TONES: readonly Tone[] = ['grave', 'waste', 'note', 'good'];
const MOST_CHANGES = 8;
const NO_PLAN: StatementData = { remarks: [], definitions: [], fixes: [], facts: [], assumptions: [], failures: [] };

interface Kept {
  readonly title: string;
  readonly line: number;
  readonly cell: number | undefined;
  readonly packed: string;
}

/** The changes of one statement, as one remark. */
function changesRemark(changes: readonly PlacedChange[]): Remark & { bytes: number | undefined } {
  const [worse, others] = partition(changes, ({ regression }) => regression);
  const bytes = worse.reduce((most, change) => Math.max(most, change.bytes ?? 0), 0) || undefined;
  const lines = [...worse, ...others].map(({ message }) =>
    message.replace(/^statement \d+: /, '').replace(' -> ', ' → '),
  );
  return {
    label: worse.length > 0 ? 'more work' : 'changed',
    tone: worse.length > 0 ? 'grave' : 'note',
    message: (lines.length > MOST_CHANGES
      ? [...lines.slice(0, MOST_CHANGES), `and ${lines.length - MOST_CHANGES} more`]
      : lines
    ).join('\n'),
    size: bytes === undefined ? undefined : `on ${briefBytes(BigInt(bytes))}`,
    bytes,
  };
}

/** The CTE that a change names, if one does. */
function subjectOf(changes: readonly PlacedChange[], drawing: Drawing | undefined): number | undefined {
  const index = drawing?.definitions.findIndex(({ name, line }) =>
    changes.some((change) => change.line === line && change.message.includes(`${name}: `)),
  );
  return index === -1 ? undefined : index;
}

function toneOf(outcome: Outcome, run: CheckRun): Tone {
  if (regresses(outcome) || (outcome.status === 'error' && !outcome.excuse)) return 'grave';
  if (isFailure(outcome, run) || outcome.findings?.length) return 'waste';
  return outcome.status === 'match' ? 'good' : 'note';
}

/** The page of a `check`: what changed, worst first, and each changed statement before and after. */
export class CheckPage {
  private readonly kept = new Map<string, Kept[]>();
  private readonly statements: StatementRow[] = [];
  private readonly remarks: RankedRemark[] = [];

  addChanged(statement: ChangedStatement): void {
    const { file, after } = statement;
    const packed = pack({ ...statementData(after), ...comparedPlans(statement) });
    const own = { title: placeText(after), line: after.line ?? 1, cell: after.cell, packed };
    this.kept.set(file, [...(this.kept.get(file) ?? []), own]);
  }

  text(run: CheckRun, command: string | undefined): string {
    const rank = (tone: Tone): number => TONES.indexOf(tone);
    const outcomes = toldOutcomes(run).sort((a, b) => rank(toneOf(a, run)) - rank(toneOf(b, run)));
    for (const outcome of outcomes) this.addOutcome(outcome, toneOf(outcome, run));
    const hasPassed = exitStatus(run) === 0;
    const counts = comparedNothing(run) ? nothingComparedText(run) : closingCount(run);
    return htmlFile({
      kind: 'check',
      title: basename(process.cwd()),
      verdict: { text: `The check ${hasPassed ? 'passes' : 'fails'}. ${counts}`, tone: hasPassed ? 'good' : 'grave' },
      command,
      remarks: this.remarks.sort((a, b) => rank(a.tone) - rank(b.tone) || (b.bytes ?? 0) - (a.bytes ?? 0)),
      statements: this.statements,
      notes: [{ title: 'Notes', lines: [...bulkLines(run), ...upgradeLines(run), ...assumptionLines(run)] }],
    });
  }

  private addOutcome(outcome: Outcome, tone: Tone): void {
    const { file, changes = [], findings = [], errors = [], diff } = outcome;
    const [kept, first, state] = [this.kept.get(file) ?? [], this.statements.length, stateOf(outcome)];
    const holderOf = (part: Pick<PlacedChange, 'file' | 'line' | 'cell'>): number =>
      Math.max(
        0,
        kept.findLastIndex((other) => part.file === undefined && other.cell === part.cell && other.line <= part.line),
      );
    const tell = (remark: Remark & Pick<RankedRemark, 'bytes'>, place: string, statement: number): void => {
      this.remarks.push({
        ...remark,
        subject: remark.subject ?? basename(file),
        place,
        found: [{ statement: first + statement }],
      });
    };
    const byStatement = groupBy(changes, holderOf);
    for (const [index, { title, packed }] of kept.entries()) {
      const [data, own] = [unpack(packed), byStatement.get(index)];
      const told = own ? [{ ...changesRemark(own), definition: subjectOf(own, data.drawing) }] : [];
      this.statements.push({
        title,
        state,
        tone,
        packed: pack({ ...data, diff, remarks: [...told, ...data.remarks] }),
      });
    }
    if (errors.length > 0 || kept.length === 0) {
      const failures = errors.map((error) => diagnostic(error, file, false));
      const packed = errors.length > 0 || diff ? pack({ ...NO_PLAN, failures, diff }) : undefined;
      this.statements.push({ title: file, state, tone, packed });
    }
    for (const [index, own] of byStatement) tell(changesRemark(own), kept[index]?.title ?? file, index);
    for (const finding of findings)
      tell({ ...remarkOf(finding), bytes: finding.bytes }, placeText(placeOf(finding, outcome)), holderOf(finding));
    for (const error of outcome.excuse ? [] : errors)
      tell({ label: 'error', tone, message: error.message }, placeText(placeOf(error, outcome)), kept.length);
    const message = changes.length + errors.length > 0 || outcome.status === 'kept' ? '' : meaning(outcome);
    if (message) tell({ label: state, tone, message }, file, 0);
  }
}
