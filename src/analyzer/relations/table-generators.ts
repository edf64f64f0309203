// Generators that Spark offers in FROM only, and not as functions of a select list.
import { mismatch } from '../../functions/core/mismatch.js';
import { defineFunction, makeCall } from '../../functions/define.js';
import type { Expression } from '../../ir/expression.js';
import { typeOf } from '../../ir/schema.js';
import { SqlError } from '../../support/errors.js';
import {
  arrayType,
  BOOLEAN,
  type DataType,
  type Field,
  INT,
  STRING,
  structType,
  VARIANT,
} from '../../types/data-type.js';
import { typeSql } from '../../types/type-text.js';

export type TableGenerator = (args: readonly Expression[]) => Expression;

const column = (name: string, type: DataType, nullable = false): Field => ({ name, type, nullable });

function generator(name: string, takes: readonly DataType[], columns: readonly Field[], outer = false): TableGenerator {
  const fn = defineFunction(name, {
    role: 'generator',
    foldable: false,
    nullIntolerant: false,
    codegen: takes.length > 0,
    nullable: () => false,
  });
  return (args) => {
    if (args.length !== takes.length) {
      throw new SqlError(
        'WRONG_NUM_ARGS.WITHOUT_SUGGESTION',
        `${name}() takes ${takes.length} argument(s), not ${args.length}.`,
      );
    }
    const wrong = args.map(typeOf).find(({ kind }, index) => kind !== takes[index]?.kind);
    if (wrong) throw mismatch('UNEXPECTED_INPUT_TYPE', `${name}() cannot take a value of type ${typeSql(wrong)}.`);
    return makeCall(fn, args, arrayType(structType(columns)), outer ? { outer } : undefined);
  };
}

const VARIANT_COLUMNS = [column('pos', INT), column('key', STRING, true), column('value', VARIANT)];
const COLLATION_COLUMNS = [
  ...['CATALOG', 'SCHEMA', 'NAME'].map((name) => column(name, STRING)),
  ...['LANGUAGE', 'COUNTRY'].map((name) => column(name, STRING, true)),
  ...['ACCENT_SENSITIVITY', 'CASE_SENSITIVITY', 'PAD_ATTRIBUTE'].map((name) => column(name, STRING)),
  column('ICU_VERSION', STRING, true),
];

export const TABLE_GENERATORS: ReadonlyMap<string, TableGenerator> = new Map([
  ['variant_explode', generator('variant_explode', [VARIANT], VARIANT_COLUMNS)],
  ['variant_explode_outer', generator('variant_explode', [VARIANT], VARIANT_COLUMNS, true)],
  ['sql_keywords', generator('sql_keywords', [], [column('keyword', STRING), column('reserved', BOOLEAN)])],
  ['collations', generator('collations', [], COLLATION_COLUMNS)],
]);
