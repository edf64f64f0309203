import { type Expression, isCall } from '../../ir/expression.js';
import { planReferences } from '../../ir/properties.js';
import { fieldOf, typeOf } from '../../ir/schema.js';
import { at } from '../../support/collections.js';
import { arrayType, defaultSize, structType } from '../../types/data-type.js';
import type { Rule } from '../rule.js';

/** When only the number of exploded structs matters, explodes their smallest field instead. */
export const generateOptimization: Rule = {
  name: 'GenerateOptimization',
  order: 'topDown',
  needs: ['Generate'],
  rewrite(plan) {
    if (plan.kind !== 'Project' || plan.child.kind !== 'Generate' || planReferences(plan).size > 0) return plan;
    const { generator, generatorOutput } = plan.child;
    if (!isCall(generator, 'explode') && !isCall(generator, 'posexplode')) return plan;
    const array = at(generator.args, 0);
    const type = typeOf(array);
    if (type.kind !== 'array' || type.element.kind !== 'struct' || type.element.fields.length < 2) return plan;
    const sizes = type.element.fields.map((field) => defaultSize(field.type));
    const ordinal = sizes.indexOf(sizes.reduce((a, b) => Math.min(a, b)));
    const smallest = { kind: 'GetArrayStructFields', child: array, ordinal } as const;
    const field = fieldOf(smallest);
    const element = { ...at(generatorOutput, -1), type: field.type, nullable: field.nullable || type.containsNull };
    const output = generatorOutput.with(-1, element);
    const fields = output.map(({ name, type, nullable }) => ({ name, type, nullable }));
    const narrowed: Expression = { ...generator, args: [smallest], type: arrayType(structType(fields), false) };
    return { ...plan, child: { ...plan.child, generator: narrowed, generatorOutput: output } };
  },
};
