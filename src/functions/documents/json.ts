import type { CallOptions } from '../../ir/expression.js';
import { arrayType, containsType, type DataType, INT, isNested, STRING } from '../../types/data-type.js';
import { typeObjectText, typeSql } from '../../types/type-text.js';
import { asList, type Value } from '../../types/value.js';
import type { CallValues } from '../table/call-values.js';
import { mismatch } from '../table/errors.js';
import { invoked, staticInvoke } from '../table/invoke.js';
import { type Args, type CallScope, FIRST, type FunctionTable, scalar } from '../table/row.js';
import { fill } from '../table/template.js';
import { failsFast, formatOf, isOn, malformed, parsedRow } from './format.js';
import { extracted } from './json-extract.js';
import { documentType, JSON_OPTIONS, parseDocument } from './json-schema.js';
import { type JsonValue, jsonText, parseLenientJson, prettyText } from './json-tree.js';
import { fromJson, toJson } from './json-values.js';
import {
  documentOnly,
  formatOptions,
  parserOptions,
  parserText,
  schemaArgument,
  schemaOf,
  writerText,
} from './options.js';

function checkedRoot(type: DataType, { invocation }: CallScope): DataType {
  if (isNested(type) || type.kind === 'variant') return type;
  throw mismatch('INVALID_JSON_SCHEMA', invocation.name, `handles a struct, an array or a map, not ${typeSql(type)}`);
}

function parsedType(_: Args, scope: CallScope): DataType {
  const type = checkedRoot(schemaArgument(1, scope), scope);
  if (!containsType(type, (part) => part.kind === 'map' && part.key.kind !== 'string')) return type;
  throw mismatch('INVALID_JSON_MAP_KEY_TYPE', 'from_json', 'reads only maps whose keys are strings');
}

function parsed(a: CallValues): Value {
  const [format, text, { type }] = [formatOf(a, JSON_OPTIONS), a.text(0), a.call];
  const isStrict = failsFast(format);
  if (text.trim() === '') return null;
  const json = parseDocument(text, format);
  const rows = type.kind === 'array' && type.element.kind === 'struct' && json instanceof Map ? [json] : json;
  const misfits: JsonValue[] = [];
  const value = rows === undefined ? undefined : fromJson(rows, type, format, misfits);
  const isBad = value === undefined || misfits.length > 0;
  if (type.kind === 'struct') return parsedRow(type, value ? asList(value) : [], isBad ? text : undefined, format);
  if (isBad && isStrict) throw malformed(text);
  return value ?? null;
}

function written(a: CallValues): Value {
  const format = formatOf(a, ['ignorenullfields', 'pretty', 'writenonasciicharacterascodepoint']);
  const json = toJson(a.value(0), a.type(0), format);
  const text = isOn(format, 'pretty') ? prettyText(json) : jsonText(json);
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;
  return isOn(format, 'writenonasciicharacterascodepoint') ? text.replace(/[\u0080-\uffff]/g, escaped) : text;
}

function writerOptions(args: Args, scope: CallScope): CallOptions {
  const options = formatOptions(1)(args, scope);
  return { ...options, state: `Map(${options.arrows ?? ''}),${typeObjectText(FIRST(args))}` };
}

export const jsonTable = (): FunctionTable => ({
  from_json: scalar('string, any, any?', parsedType, {
    exact: true,
    prepare: documentOnly,
    options: parserOptions,
    plan: (call, printer) =>
      parserText(printer.spark.has('printsFewerOptions') ? '$zone' : '$zone, false')(call, printer),
    sql: (call, printer) => (call.type.kind === 'map' ? 'entries' : fill('$name($0)', call, printer)),
    nullable: true,
    codegen: false,
    value: parsed,
  }),
  to_json: invoked('any, any?', STRING, 'invoke(StructsToJsonEvaluator($state,$zone).evaluate($0))', {
    prepare(args, scope) {
      checkedRoot(FIRST(args), scope);
      return documentOnly(args);
    },
    options: writerOptions,
    plan: writerText,
    value: written,
  }),
  get_json_object: scalar('string, pattern', FIRST, {
    exact: true,
    nullable: true,
    nullTolerant: true,
    value: (a) => extracted(a.text(0), a.text(1)),
  }),
  json_array_length: staticInvoke('string', INT, 'JsonExpressionUtils.lengthOfJsonArray', {
    exact: true,
    value(a) {
      const json = parseLenientJson(a.text(0));
      return Array.isArray(json) ? json.length : null;
    },
  }),
  json_object_keys: staticInvoke('string', arrayType(STRING), 'JsonExpressionUtils.jsonObjectKeys', {
    exact: true,
    value(a) {
      const json = parseLenientJson(a.text(0));
      return json instanceof Map ? [...json.keys()] : null;
    },
  }),
  schema_of_json: schemaOf(documentType, JSON_OPTIONS),
});
