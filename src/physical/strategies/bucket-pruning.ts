import { evaluate } from '../../functions/core/evaluate.js';
import { callFunction } from '../../functions/registry.js';
import { literal } from '../../ir/build.js';
import type { Attribute, Expression } from '../../ir/expression.js';
import type { Context } from '../../support/context.js';
import type { Value } from '../../types/value.js';

/** Undefined stands for every bucket. */
type Buckets = ReadonlySet<number> | undefined;

/** The values of `column` that one test lets through, if it names them. */
function admittedValues(e: Expression, column: Attribute): readonly Value[] | undefined {
  const isColumn = (operand: Expression): boolean => operand.kind === 'Attribute' && operand.id === column.id;
  switch (e.kind) {
    case 'Comparison':
      return (e.operator === '=' || e.operator === '<=>') && isColumn(e.left) && e.right.kind === 'Literal'
        ? [e.right.value]
        : undefined;
    case 'In':
      return isColumn(e.child) && e.list.every((item) => item.kind === 'Literal')
        ? e.list.map(({ value }) => value)
        : undefined;
    case 'InSet':
      return isColumn(e.child) ? e.values : undefined;
    case 'IsNull':
      return isColumn(e.child) ? [null] : undefined;
    default:
      return undefined;
  }
}

/** The buckets, of `count` hashed by `column`, that can hold rows which pass `condition`; undefined for all. */
export function selectedBuckets(
  condition: Expression,
  column: Attribute,
  count: number,
  context: Context,
): number[] | undefined {
  const bucketOf = (value: Value): number => {
    const hash = Number(evaluate(callFunction('hash', [literal(value, column.type)], context), context));
    return ((hash % count) + count) % count;
  };
  const select = (e: Expression): Buckets => {
    if (e.kind !== 'And' && e.kind !== 'Or') {
      const values = admittedValues(e, column);
      return values && new Set(values.map(bucketOf));
    }
    const [left, right] = [select(e.left), select(e.right)];
    if (e.kind === 'Or') return left && right && new Set([...left, ...right]);
    return left && right ? new Set([...left].filter((bucket) => right.has(bucket))) : (left ?? right);
  };
  const selected = select(condition);
  return selected && selected.size < count ? [...selected].sort((a, b) => a - b) : undefined;
}
