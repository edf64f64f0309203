import type { Call } from '../../ir/expression.js';
import type { Printer } from '../../ir/function-def.js';
import { at } from '../../support/collections.js';
import { STRING, structType } from '../../types/data-type.js';
import { typeObjectText } from '../../types/type-text.js';
import { mismatch } from '../table/errors.js';
import { FIRST, type FunctionTable, scalar } from '../table/row.js';
import { CSV_OPTIONS, lineType, parsedLine, writtenLine } from './csv-values.js';
import { shownSchema } from './declared-schema.js';
import {
  conversionText,
  documentOnly,
  formatOptions,
  parserOptions,
  parserText,
  schemaOf,
  schemaText,
  structSchema,
  writerText,
} from './options.js';

/** The call that reads only one field. It remembers its whole schema, which says where in a line that field is. */
export function withRequiredField(call: Call, ordinal: number): Call {
  if (call.type.kind !== 'struct' || call.options?.schema !== undefined) return call;
  const options = { ...call.options, schema: schemaText(shownSchema(call)), ordinal };
  return { ...call, type: structType([at(call.type.fields, ordinal)]), options };
}

function readerText(call: Call, printer: Printer): string {
  const whole = call.options?.schema;
  if (whole === undefined) return parserText('$zone, None')(call, printer);
  const required = { ...call, options: { ...call.options, required: typeObjectText(shownSchema(call)) } };
  return conversionText([`${whole}`], '$zone, Some($required)', required, printer);
}

export const csvTable = (): FunctionTable => ({
  from_csv: scalar('string, any, any?', structSchema, {
    exact: true,
    prepare: documentOnly,
    options: parserOptions,
    plan: readerText,
    value: parsedLine,
  }),
  to_csv: scalar('any, any?', STRING, {
    prepare(args) {
      if (FIRST(args).kind === 'struct') return documentOnly(args);
      throw mismatch('UNSUPPORTED_INPUT_TYPE', 'to_csv', 'writes a struct');
    },
    options: formatOptions(1),
    plan: writerText,
    nullable: true,
    value: writtenLine,
  }),
  schema_of_csv: schemaOf(lineType, CSV_OPTIONS),
});
