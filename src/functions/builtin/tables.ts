import { clockTable } from '../datetime/clock.js';
import { constructorsTable } from '../datetime/constructors.js';
import { conversionsTable } from '../datetime/conversions.js';
import { fieldsTable } from '../datetime/fields.js';
import { shiftsTable } from '../datetime/shifts.js';
import { timesTable } from '../datetime/times.js';
import { csvTable } from '../documents/csv.js';
import { jsonTable } from '../documents/json.js';
import { urlsTable } from '../documents/url.js';
import { variantsTable } from '../documents/variant.js';
import { xmlTable } from '../documents/xml.js';
import type { FunctionTable } from '../table/row.js';
import { aggregatesTable } from './aggregates.js';
import { arraysTable } from './arrays.js';
import { conditionalTable } from './conditional.js';
import { elementsTable } from './elements.js';
import { encodingsTable } from './encodings.js';
import { formattingTable } from './formatting.js';
import { generatorsTable } from './generators.js';
import { hashesTable } from './hashes.js';
import { lambdasTable } from './lambdas.js';
import { mapsTable } from './maps.js';
import { mathTable } from './math.js';
import { operatorsTable } from './operators.js';
import { orderedAggregatesTable } from './ordered-aggregates.js';
import { randomTable } from './random.js';
import { regexTable } from './regex.js';
import { roundingTable } from './rounding.js';
import { searchTable } from './search.js';
import { sequenceTable } from './sequence.js';
import { sessionTable } from './session.js';
import { sketchesTable } from './sketches.js';
import { statisticsTable } from './statistics.js';
import { stringsTable } from './strings.js';
import { structsTable } from './structs.js';
import { windowsTable } from './windows.js';

/** A table is built when a name is in none before it, so those that most SQL needs come first. */
export const TABLES: readonly (() => FunctionTable)[] = [
  operatorsTable,
  aggregatesTable,
  conditionalTable,
  randomTable,
  structsTable,
  windowsTable,
  stringsTable,
  roundingTable,
  shiftsTable,
  fieldsTable,
  conversionsTable,
  clockTable,
  mathTable,
  searchTable,
  regexTable,
  elementsTable,
  generatorsTable,
  arraysTable,
  csvTable,
  jsonTable,
  urlsTable,
  variantsTable,
  xmlTable,
  encodingsTable,
  formattingTable,
  hashesTable,
  lambdasTable,
  mapsTable,
  orderedAggregatesTable,
  sequenceTable,
  sessionTable,
  sketchesTable,
  statisticsTable,
  constructorsTable,
  timesTable,
];
