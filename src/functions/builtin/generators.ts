import { typeOf } from '../../ir/schema.js';
import { at, groupBy } from '../../support/collections.js';
import {
  arrayType,
  type DataType,
  type Field,
  INT,
  NULL,
  STRING,
  sameType,
  structType,
} from '../../types/data-type.js';
import { nullAs } from '../core/unknown.js';
import { atLeast, constantAt } from '../table/checks.js';
import { mismatch, wrongType } from '../table/errors.js';
import {
  type Args,
  type CallScope,
  dispatch,
  FIRST,
  type FunctionRow,
  type FunctionTable,
  type ScalarRow,
  type ScalarTraits,
  scalar,
} from '../table/row.js';
import { varied } from '../table/varied.js';

function generator(
  takes: string,
  columns: (args: Args, scope: CallScope) => readonly Field[],
  traits?: ScalarTraits,
): ScalarRow {
  return scalar(takes, (args, scope) => arrayType(structType(columns(args, scope))), {
    generator: true,
    nullable: false,
    ...traits,
  });
}

/** The same generator, marked for the analyzer to keep input rows that yield nothing. */
function outer(name: string, parameter: string): FunctionRow {
  return dispatch('any', (args, scope) => varied(scope.call(name, ...args), { options: { outer: true } }), {
    names: [parameter],
  });
}

function explodedColumns(args: Args, { invocation }: CallScope): Field[] {
  const type = FIRST(args);
  if (type.kind === 'array') return [{ name: 'col', type: type.element, nullable: type.containsNull }];
  if (type.kind !== 'map') throw wrongType(invocation.name, 'an array or a map', at(args, 0));
  return [
    { name: 'key', type: type.key, nullable: false },
    { name: 'value', type: type.value, nullable: type.valueContainsNull },
  ];
}

function inlinedColumns(args: Args): readonly Field[] {
  const type = FIRST(args);
  if (type.kind !== 'array' || type.element.kind !== 'struct') {
    throw wrongType('inline', 'an array of structs', at(args, 0));
  }
  return type.element.fields.map((field) => ({ ...field, nullable: field.nullable || type.containsNull }));
}

/** The values fill the rows one after another, and a column has the type of its first value that is not NULL. */
function stackedTypes(args: Args, scope: CallScope): DataType[] {
  const types = args.slice(1).map(typeOf);
  const width = Math.ceil(types.length / Number(constantAt(args, 0, scope)));
  return [...groupBy(types.entries(), ([index]) => index % width).values()].map((column) => {
    const [first = NULL, ...rest] = column.map(([, type]) => type).filter((type) => type.kind !== 'null');
    if (rest.every((type) => sameType(type, first))) return first;
    throw mismatch('STACK_COLUMN_DIFF_TYPES', 'stack', 'needs values of one type in each column');
  });
}

function stackArguments(args: Args, scope: CallScope): Args {
  const types = stackedTypes(atLeast(1, 0)(args, scope), scope);
  return args.map((arg, index) =>
    typeOf(arg).kind === 'null' ? nullAs(arg, at(types, (index - 1) % types.length)) : arg,
  );
}

function tupleColumns(args: Args): Field[] {
  if (args.some((arg) => typeOf(arg).kind !== 'string'))
    throw mismatch('NON_STRING_TYPE', 'json_tuple', 'takes strings');
  return args.slice(1).map((_, index) => ({ name: `c${index}`, type: STRING, nullable: true }));
}

const POSITION: Field = { name: 'pos', type: INT, nullable: false };

export const generatorsTable = (): FunctionTable => ({
  explode: generator('any', explodedColumns, { names: ['collection'] }),
  explode_outer: outer('explode', 'collection'),
  posexplode: generator('any', (args, scope) => [POSITION, ...explodedColumns(args, scope)], { names: ['collection'] }),
  posexplode_outer: outer('posexplode', 'collection'),
  inline: generator('any', inlinedColumns, { names: ['input'] }),
  inline_outer: outer('inline', 'input'),
  stack: generator(
    'const int, any, any...',
    (args, scope) => stackedTypes(args, scope).map((type, index) => ({ name: `col${index}`, type, nullable: true })),
    { exact: true, prepare: stackArguments },
  ),
  json_tuple: generator('any, any, any...', tupleColumns),
});
