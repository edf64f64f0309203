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
import { placeOf, placeText } from '../../report/place.js';
import { briefBytes } from '../../support/bytes.js';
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
import { definitionAt, remarkOf, statementData } from './statement.js';
import { storedPlan } from './stored-plan.js';

const TONES: readonly Tone[] = ['grave', 'waste', 'note', 'good'];
const NO_PLAN: StatementData = { remarks: [], definitions: [], fixes: [], assumptions: [], failures: [] };

interface Kept {
  readonly title: string;
  readonly line: number;
  readonly cell: number | undefined;
  readonly packed: string;
}

const changeRemark = ({ regression, message, bytes }: PlacedChange): Remark => ({
  label: regression ? 'more work' : 'changed',
  tone: regression ? 'grave' : 'note',
  message,
  size: bytes ? `${briefBytes(BigInt(bytes))} table` : undefined,
});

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

  addChanged({ file, before, after }: ChangedStatement): void {
    const sizes = new Map(after.drawing?.plan.operators.map(({ table = '', bytes }) => [table, bytes]));
    const packed = pack({ ...statementData(after), before: before && storedPlan(before.plan, sizes) });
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
    const [kept, first] = [this.kept.get(file) ?? [], this.statements.length];
    const state = stateOf(outcome);
    /** The statement that a line belongs to. */
    const holderOf = ({ line, cell }: { line: number; cell?: number | undefined }): number =>
      Math.max(
        0,
        kept.findLastIndex((other) => other.cell === cell && other.line <= line),
      );
    const changesIn = (index: number): PlacedChange[] =>
      changes
        .filter((change) => holderOf(change) === index)
        .sort((a, b) => Number(b.regression) - Number(a.regression));
    for (const [index, { title, packed }] of kept.entries()) {
      const data = unpack(packed);
      const told = changesIn(index).map((change) => ({
        ...changeRemark(change),
        definition: data.drawing && definitionAt({ ...change, file }, undefined, data.drawing),
      }));
      this.statements.push({
        title,
        state,
        tone,
        packed: pack({ ...data, diff, remarks: [...told, ...data.remarks] }),
      });
    }
    const failures = errors.map((error) => diagnostic(error, file, false));
    if (failures.length > 0 || kept.length === 0) {
      const packed = failures.length > 0 || diff ? pack({ ...NO_PLAN, failures, diff }) : undefined;
      this.statements.push({ title: file, state, tone, packed });
    }
    const last = [{ statement: this.statements.length - 1 }];
    for (const change of changes) {
      const found = [{ statement: first + holderOf(change), remark: changesIn(holderOf(change)).indexOf(change) }];
      this.remarks.push({ ...changeRemark(change), place: placeText({ ...change, file }), bytes: change.bytes, found });
    }
    for (const finding of findings) {
      const found = [{ statement: first + holderOf(finding) }];
      this.remarks.push({
        ...remarkOf(finding),
        place: placeText(placeOf(finding, outcome)),
        bytes: finding.bytes,
        found,
      });
    }
    for (const error of outcome.excuse ? [] : errors) {
      const { condition: label, message } = error;
      this.remarks.push({ label, tone: 'grave', message, place: placeText(placeOf(error, outcome)), found: last });
    }
    const message = changes.length + errors.length > 0 || outcome.status === 'kept' ? '' : meaning(outcome);
    if (message) this.remarks.push({ label: state, tone, message, place: file, found: [{ statement: first }] });
  }
}
