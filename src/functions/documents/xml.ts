import { arrayType, BOOLEAN, type DataType, DOUBLE, FLOAT, INT, LONG, SHORT, STRING } from '../../types/data-type.js';
import { constantAt } from '../table/checks.js';
import { invoked } from '../table/invoke.js';
import { type FunctionTable, type ScalarRow, scalar } from '../table/row.js';
import {
  documentOnly,
  formatOptions,
  parserOptions,
  parserText,
  schemaOf,
  structSchema,
  writerText,
} from './options.js';
import { XML_OPTIONS } from './xml-document.js';
import { parsedRecord } from './xml-reader.js';
import { xmlSchema } from './xml-schema.js';
import { writtenRecord } from './xml-writer.js';
import { xpathValue } from './xpath.js';

function xpath(evaluator: string, type: DataType, aliases?: readonly string[]): ScalarRow {
  return invoked('string, const pattern', type, `invoke(XPath${evaluator}Evaluator($path).evaluate($0))`, {
    aliases,
    exact: true,
    options: (args, scope) => ({ path: `${constantAt(args, 1, scope)}` }),
    passes: documentOnly,
    value: xpathValue,
  });
}

export const xmlTable = (): FunctionTable => ({
  from_xml: scalar('string, any, any?', structSchema, {
    exact: true,
    prepare: documentOnly,
    options: parserOptions,
    plan: parserText('$zone'),
    nullable: true,
    value: parsedRecord,
  }),
  to_xml: scalar('struct, any?', STRING, {
    prepare: documentOnly,
    options: formatOptions(1),
    plan: writerText,
    nullable: true,
    value: writtenRecord,
  }),
  schema_of_xml: schemaOf(xmlSchema, XML_OPTIONS),
  xpath: xpath('List', arrayType(STRING)),
  xpath_boolean: xpath('Boolean', BOOLEAN),
  xpath_short: xpath('Short', SHORT),
  xpath_int: xpath('Int', INT),
  xpath_long: xpath('Long', LONG),
  xpath_float: xpath('Float', FLOAT),
  xpath_double: xpath('Double', DOUBLE, ['xpath_number']),
  xpath_string: xpath('String', STRING),
});
