import { isCall, type WindowExpression } from '../../ir/expression.js';
import { expressionTree } from '../../ir/expression-tree.js';
import { isFoldable } from '../../ir/properties.js';
import type { ShuffleExchangeExec, WindowExec } from '../../physical/operator.js';
import { spanText } from '../../support/source.js';
import { ancestorsOf, type Run } from '../executed.js';
import { hasFewRows } from '../few-rows.js';
import { inputsOf, sizeOfTables } from '../sizes.js';
import type { FindingCheck, PlacedRemark } from './check.js';
import { quoted, tablesText } from './wording.js';

const windowsIn = ({ windowExpressions }: WindowExec): WindowExpression[] =>
  windowExpressions.flatMap((column) => expressionTree.collect(column, (e) => e.kind === 'WindowExpression'));

function remedyFor({ call, order, frame, span }: WindowExpression): string {
  const isWhole = frame.lower === 'unboundedPreceding' && frame.upper === 'unboundedFollowing';
  if (call.kind === 'AggregateCall' && isWhole && order.length === 0) {
    const aggregate = (span && /^(.*\))\s*OVER\s*\(\s*\)$/i.exec(quoted(span) ?? '')?.[1]) ?? 'the aggregate';
    return `Compute ${aggregate} over the same rows in a query of its own, and CROSS JOIN that one row`;
  }
  return isCall(call, 'row_number')
    ? 'If the numbers need only be unique, and may differ from run to run, write monotonically_increasing_id(). If they may restart for each key, add PARTITION BY'
    : 'Add PARTITION BY if each key has its own sequence, or aggregate or filter the rows first';
}

function ofWindow(operator: WindowExec, tables: string): PlacedRemark | undefined {
  const [window] = windowsIn(operator);
  const span = window?.span;
  // A variable may hold the keys.
  if (!window || !span || /\bPARTITION\s+BY\s+[${]|\bOVER\s*\(\s*[${]/i.test(spanText(span))) return undefined;
  const name = /^\w+/.exec(spanText(span))?.[0].concat('()') ?? 'the window';
  const why = /\bPARTITION\s+BY\b/i.test(spanText(span)) ? 'is partitioned by a constant' : 'has no PARTITION BY';
  return { span, message: `${name} ${why}, so one task gets all its rows, from ${tables}`, remedy: remedyFor(window) };
}

function remarkOn(run: Run, shuffle: ShuffleExchangeExec): PlacedRemark | undefined {
  const tables = tablesText(shuffle);
  const reader = [...ancestorsOf(run)].find(({ operator }) => !/^(Sort|Project)Exec$/.test(operator.kind))?.operator;
  if (reader?.kind === 'WindowExec' && shuffle.reason === 'ENSURE_REQUIREMENTS')
    return reader.partition.every(isFoldable) ? ofWindow(reader, tables) : undefined;
  if (reader?.kind !== 'BatchEvalPythonUDTFExec' || !shuffle.span || !/^TABLE\b/i.test(spanText(shuffle.span)))
    return undefined;
  return {
    span: shuffle.span,
    message: `the table argument has a single partition, so one task gets all its rows, from ${tables}`,
    remedy: 'If the function can take each key by itself, write PARTITION BY in place of WITH SINGLE PARTITION',
  };
}

function gathersAll({ partitioning }: ShuffleExchangeExec): boolean {
  return partitioning.kind === 'single' || (partitioning.kind === 'hash' && partitioning.keys.every(isFoldable));
}

export const singlePartition: FindingCheck = {
  name: 'single-partition',
  doc: 'A window or table argument moves an input that is not small to one partition.',
  find: ({ measurement, settings }) =>
    measurement.runs.flatMap((run) => {
      const { operator } = run;
      if (operator.kind !== 'ShuffleExchangeExec' || !gathersAll(operator)) return [];
      const remark = remarkOn(run, operator);
      return remark && !hasFewRows(operator, settings)
        ? { ...remark, size: sizeOfTables(inputsOf(operator)), operators: [operator] }
        : [];
    }),
};
