import { newAlias } from '../../ir/build.js';
import type { Attribute, Expression, NamedExpression } from '../../ir/expression.js';
import { mapExpressionChildren } from '../../ir/expression-tree.js';
import type { Generate, LogicalPlan } from '../../ir/plan.js';
import { isFoldable } from '../../ir/properties.js';
import { generatedOutput, toAttribute } from '../../ir/schema.js';
import { at } from '../../support/collections.js';
import type { Span } from '../../support/source.js';
import { checkPlainExpression } from '../checks/clauses.js';
import type { Environment } from '../environment.js';
import { operandsOf } from '../expressions/inspect.js';
import type { SelectList } from './items.js';

/** The `_outer` spellings of a generator arrive as an option of the call, which the operator takes over. */
export function generate(call: Expression, output: readonly Attribute[], child: LogicalPlan, span: Span): Generate {
  for (const arg of operandsOf(call)) checkPlainExpression(arg, 'the arguments of a generator', span);
  const outer = call.kind === 'Call' && call.options?.outer === true;
  const generator = outer ? { ...call, options: undefined, spelling: undefined } : call;
  return { kind: 'Generate', generator, unrequired: [], outer, generatorOutput: output, child, span };
}

/** Stacks the generators of a select list on `input`, and lists their columns in their place. */
export function extractGenerators(list: SelectList, input: LogicalPlan): [readonly NamedExpression[], LogicalPlan] {
  if (list.generated.size === 0) return [list.items, input];
  let child = input;
  const items = list.items.flatMap((item, index): readonly NamedExpression[] => {
    const columns = list.generated.get(item.id);
    if (!columns || item.kind !== 'Alias') return [item];
    const generated = generate(item.child, columns, child, at(list.spans, index));
    child = generated;
    return generatedOutput(generated);
  });
  return [items, child];
}

/** Splits a select list into what an aggregate computes, and the generators that then read it. */
export function separateGenerators(list: SelectList, env: Environment): [NamedExpression[], SelectList] {
  const computed: NamedExpression[] = [];
  const items = list.items.map((item): NamedExpression => {
    if (!list.generated.has(item.id) || item.kind !== 'Alias') {
      computed.push(item);
      return toAttribute(item);
    }
    let position = 0;
    const child = mapExpressionChildren(item.child, (arg) => {
      const name = `_gen_input_${position++}`;
      if (isFoldable(arg)) return arg;
      const input = newAlias(arg, name, env.context);
      computed.push(input);
      return toAttribute(input);
    });
    return { ...item, child };
  });
  return [computed, { ...list, items }];
}
