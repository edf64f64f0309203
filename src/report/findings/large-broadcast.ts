import { widthOf } from '../../ir/statistics.js';
import { type BroadcastHashJoinExec, type BroadcastNestedLoopJoinExec, buildChild } from '../../physical/operator.js';
import { briefBytes } from '../../support/bytes.js';
import { BROADCAST_THRESHOLD } from '../../support/settings/general.js';
import { type AnyPlan, columnsOf } from '../executed.js';
import { inputOf, wholeScans } from '../sizes.js';
import type { FindingCheck, Remark } from './check.js';
import { tablesText } from './wording.js';

const LARGE = 2 ** 30;
/** Rows in memory take about this many times their room in a columnar file. */
const EXPANSION = 4;

/** The size of a scan's table, or if the scan reads too few columns for that to count, their share of it. */
function bytesRead(scan: AnyPlan): number {
  const table = inputOf(scan);
  if (!table) return 0;
  const bytes = Number(table.sizeInBytes ?? 0);
  const share = (bytes * Number(widthOf(columnsOf(scan)))) / Number(widthOf(table.columns));
  return Math.round(share * EXPANSION >= Math.min(bytes, LARGE) ? bytes : share);
}

function reasonFor(join: BroadcastHashJoinExec | BroadcastNestedLoopJoinExec): Required<Omit<Remark, 'size'>> {
  const hint = join.logical?.kind === 'Join' ? join.logical.hint : undefined;
  if (join.kind === 'BroadcastHashJoinExec' && join.nullAware)
    return {
      message: 'NOT IN over a nullable column',
      remedy:
        'Write NOT EXISTS with the equality inside it, which gives the same rows unless either column holds a null',
    };
  if (hint?.[join.buildSide === 'BuildLeft' ? 'left' : 'right'] === 'broadcast')
    return { message: 'a BROADCAST hint', remedy: 'Remove the hint, or put it on the side that is small' };
  return join.kind === 'BroadcastHashJoinExec'
    ? { message: `the high ${BROADCAST_THRESHOLD.key}`, remedy: 'Lower that setting, or give the join a MERGE hint' }
    : {
        message: 'a join with no equality between its sides',
        remedy: 'Give the join an equality, so that Spark can shuffle it',
      };
}

export const largeBroadcast: FindingCheck = {
  name: 'large-broadcast',
  doc: 'A side of a join that is known to be large is broadcast.',
  find: ({ measurement }) =>
    measurement.runs.flatMap(({ operator: join }) => {
      if (join.kind !== 'BroadcastHashJoinExec' && join.kind !== 'BroadcastNestedLoopJoinExec') return [];
      const side = buildChild(join);
      if (side.kind === 'ReusedExchangeExec') return [];
      const bytes = wholeScans(side).reduce((sum, scan) => sum + bytesRead(scan), 0);
      if (bytes < LARGE || !join.span) return [];
      const { message: reason, remedy } = reasonFor(join);
      const size = briefBytes(BigInt(bytes));
      return {
        span: join.span,
        message: `${reason} makes Spark collect ${tablesText(side)} (${size}) on the driver and send it to every executor`,
        remedy,
        size: { bytes, operators: 1 },
        operators: [join, side],
      };
    }),
};
