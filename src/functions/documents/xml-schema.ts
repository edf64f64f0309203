// The schema that Spark infers from one XML record.

import type { XmlElement } from '@rgrove/parse-xml';
import { at, compareText, groupBy } from '../../support/collections.js';
import type { DataType } from '../../types/data-type.js';
import {
  arrayType,
  BOOLEAN,
  DATE,
  DOUBLE,
  isNumeric,
  itemOf,
  LONG,
  mapLeafTypes,
  NULL,
  STRING,
  structType,
  TIMESTAMP,
} from '../../types/data-type.js';
import { corruptName, type Format, failsFast, malformed, patternFor, readText } from './format.js';
import { type Part, partsOf, rootOf, valueName } from './xml-document.js';

const SHAPES: readonly [DataType, RegExp][] = [
  [LONG, /^[+-]?\d+$/],
  [DOUBLE, /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i],
  [BOOLEAN, /^(true|false)$/i],
  [DATE, /^\d{4}-\d\d-\d\d$/],
  [TIMESTAMP, /^\d{4}-\d/],
];

function textType(written: string, format: Format): DataType {
  const text = written.trim();
  const fits = ([type, shape]: [DataType, RegExp]): boolean =>
    (patternFor(type, format) !== undefined || shape.test(text)) && readText(text, type, format) !== null;
  return text === '' || text === format.options?.get('nullvalue') ? NULL : (SHAPES.find(fits)?.[0] ?? STRING);
}

type Member = readonly [name: string, type: DataType];

/** A name that occurs several times has the type that `combine` makes of its types. */
function structOf(members: readonly Member[], combine: (types: DataType[]) => DataType): DataType {
  const fields = Array.from(
    groupBy(members, ([name]) => name),
    ([name, same]) => ({ name, type: combine(same.map(([, type]) => type)), nullable: true }),
  );
  return structType(fields.sort((a, b) => compareText(a.name, b.name)));
}

const membersOf = (type: DataType): Member[] =>
  type.kind === 'struct' ? type.fields.map((field) => [field.name, field.type]) : [];

function commonType(a: DataType, b: DataType, format: Format): DataType {
  const common = (x: DataType, y: DataType): DataType => commonType(x, y, format);
  if (a.kind === 'null' || b.kind === 'null') return a.kind === 'null' ? b : a;
  if (a.kind === 'array' || b.kind === 'array') return arrayType(common(itemOf(a), itemOf(b)));
  if (a.kind === 'struct' && b.kind === 'struct')
    return structOf([a, b].flatMap(membersOf), (types) => types.reduce(common));
  if (a.kind === b.kind) return a;
  if (isNumeric(a) && isNumeric(b)) return DOUBLE;
  if ([a, b].every(({ kind }) => kind === 'date' || kind === 'timestamp')) return TIMESTAMP;
  // A plain element stands for the text of one that has attributes.
  const [struct, plain] = a.kind === 'struct' ? [a, b] : [b, a];
  return membersOf(struct).some(([name]) => name === valueName(format))
    ? common(
        struct,
        structOf([[valueName(format), plain]], () => plain),
      )
    : STRING;
}

function recordType(element: XmlElement, format: Format): DataType {
  const members = partsOf(element, format).map(([name, part]): Member => [name, partType(part, format)]);
  return structOf(members, (types) =>
    types.length > 1 ? arrayType(types.reduce((a, b) => commonType(a, b, format))) : at(types, 0),
  );
}

function partType(part: Part, format: Format): DataType {
  if (typeof part === 'string') return textType(part, format);
  const isPlain = partsOf(part, format).every(([name]) => name === valueName(format));
  return isPlain ? textType(part.text, format) : recordType(part, format);
}

export function xmlSchema(sample: string, format: Format): DataType {
  const root = rootOf(sample);
  if (root) return mapLeafTypes(recordType(root, format), (leaf) => (leaf.kind === 'null' ? STRING : leaf));
  if (failsFast(format)) throw malformed(sample);
  return structType([{ name: corruptName(format), type: STRING, nullable: true }]);
}
