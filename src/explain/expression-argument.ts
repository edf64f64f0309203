import type { Expression } from '../ir/expression.js';
import type { Printer } from '../ir/function-def.js';
import type { DataType } from '../types/data-type.js';
import { typeText } from '../types/type-text.js';

function spacedTypeText(type: DataType): string {
  if (type.kind !== 'struct') return typeText(type);
  return `struct<${type.fields.map((field) => `${field.name}: ${spacedTypeText(field.type)}`).join(', ')}>`;
}

/** An expression that is a whole argument of an operator, not an item of a list. A bare column then states its type. */
export function expressionArgument(e: Expression, printer: Printer): string {
  return e.kind === 'Attribute' ? `${printer.print(e)}: ${spacedTypeText(e.type)}` : printer.print(e);
}
