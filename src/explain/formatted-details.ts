// The lines under each operator's heading in `formatted` mode.

import type { Expression } from '../ir/expression.js';
import type { Printer } from '../ir/function-def.js';
import type { LogicalPlan } from '../ir/plan.js';
import { cachedOrdering } from '../physical/cached-plan.js';
import { isAggregate, isJoin, type JoinExec, type PhysicalPlan } from '../physical/operator.js';
import { operatorOutput } from '../physical/properties/output.js';
import { quotedName } from '../support/names.js';
import { scanDescription } from './iceberg-text.js';
import { argumentsText, joinTypeText, listText, logicalNodeText } from './logical-text.js';
import { operatorArguments } from './operator-text.js';
import { hiveScanArguments, scanProperties } from './scan-text.js';

function field(label: string, items: readonly Expression[], printer: Printer): string {
  return items.length > 0 ? `${label} [${items.length}]: ${listText(items, printer)}` : `${label}: []`;
}

const argumentLines = (text: string): string[] => (text ? [`Arguments: ${text}`] : []);

const loopLines = (id: number, printer: Printer): string[] => (printer.showIds ? [`Loop id: ${id}`] : []);

function joinDetails(join: JoinExec, printer: Printer): string[] {
  const keys =
    'leftKeys' in join
      ? [field('Left keys', join.leftKeys, printer), field('Right keys', join.rightKeys, printer)]
      : [];
  return [
    ...keys,
    `Join type: ${joinTypeText(join, printer)}`,
    `Join condition: ${join.condition ? printer.print(join.condition) : 'None'}`,
  ];
}

export function operatorDetails(plan: PhysicalPlan, printer: Printer): string[] {
  if (isJoin(plan)) return joinDetails(plan, printer);
  const output = (): string => field('Output', operatorOutput(plan), printer);
  const input = (): string => field('Input', 'child' in plan ? operatorOutput(plan.child) : [], printer);
  if (isAggregate(plan)) {
    return [
      input(),
      field('Keys', plan.grouping, printer),
      field('Functions', plan.functions, printer),
      field('Aggregate Attributes', plan.attributes, printer),
      field('Results', plan.results, printer),
    ];
  }
  switch (plan.kind) {
    case 'FileScanExec':
      if (plan.hiveColumns) return [output(), ...argumentLines(hiveScanArguments(plan, plan.hiveColumns, printer))];
      return [output(), ...scanProperties(plan, printer, true)];
    case 'BatchScanExec':
      return [output(), scanDescription(plan, printer)];
    case 'RangeExec':
      return [output(), ...argumentLines(logicalNodeText(plan.range, printer))];
    case 'UnionLoopExec': {
      const { id, limit } = plan.loop;
      return [...loopLines(id, printer), output(), `Limit: ${limit === undefined ? 'None' : `Some(${limit})`}`];
    }
    case 'ReusedExchangeExec':
      return [output()];
    case 'ProjectExec':
      return [field('Output', plan.projectList, printer), input()];
    case 'FilterExec':
      return [input(), `Condition : ${printer.print(plan.condition)}`];
    case 'TakeOrderedAndProjectExec': {
      const [order, columns] = [listText(plan.order, printer), listText(plan.projectList, printer)];
      return [
        input(),
        ...argumentLines(argumentsText(plan.limit, order, columns, plan.offset > 0 ? plan.offset : undefined)),
      ];
    }
    case 'DeleteFromTableExec':
      return argumentLines(operatorArguments(plan, printer));
    case 'UnionExec':
      return [];
    default: {
      const isUnary = 'child' in plan && plan.kind !== 'AdaptiveSparkPlanExec';
      return [isUnary ? input() : output(), ...argumentLines(operatorArguments(plan, printer))];
    }
  }
}

export function logicalDetails(plan: LogicalPlan, printer: Printer): string[] {
  switch (plan.kind) {
    case 'Relation': {
      if (plan.scan) {
        const whole = logicalNodeText({ ...plan, output: plan.scan.offered }, printer);
        const scan = scanDescription({ table: plan.table, ...plan.scan }, printer);
        return argumentLines(argumentsText(whole, scan, listText(plan.output, printer)));
      }
      const { format, name } = plan.table;
      return argumentLines(argumentsText(format, listText(plan.output, printer), quotedName(name), false));
    }
    case 'Range':
      return argumentLines(
        argumentsText(
          `${plan.start}`,
          `${plan.end}`,
          `${plan.step}`,
          plan.slices,
          listText(plan.output, printer),
          false,
        ),
      );
    case 'InMemoryRelation':
      return argumentLines(
        argumentsText(
          listText(plan.output, printer),
          plan.cached.storageLevel,
          listText(cachedOrdering(plan), printer),
        ),
      );
    case 'UnionLoopRef':
      return [...loopLines(plan.loopId, printer), field('Output', plan.output, printer), 'Accumulated: false'];
    default:
      return argumentLines(logicalNodeText(plan, printer).slice(plan.kind.length + 1));
  }
}
