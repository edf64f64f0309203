import { isAggregate, isPhysical } from '../../physical/operator.js';
import { type AnyPlan, ancestorsOf, isWritten, type Run } from '../executed.js';

const aggregates = (operator: AnyPlan): boolean => isPhysical(operator) && isAggregate(operator);

/** An aggregate is counted by its first phase, but known to a reader by its last. Any other run stands for itself. */
export function lastPhaseOf(run: Run): Run {
  let last = run;
  for (const above of aggregates(run.operator) ? ancestorsOf(run) : []) {
    const { operator } = above;
    if (aggregates(operator) && !isWritten(operator)) last = above;
    else if (operator.kind !== 'ShuffleExchangeExec' && operator.kind !== 'SortExec') break;
  }
  return last;
}
