import { stringLiteral } from '../../ir/build.js';
import { type Call, type Expression, isCall } from '../../ir/expression.js';
import type { Printer } from '../../ir/function-def.js';
import { fieldOf, isNullable, typeOf } from '../../ir/schema.js';
import { type DataType, structType } from '../../types/data-type.js';
import { constantAt, pairs } from '../table/checks.js';
import { mismatch, wrongCount } from '../table/errors.js';
import { type Args, type CallScope, dispatch, type FunctionTable, scalar } from '../table/row.js';
import { fill } from '../table/template.js';
import { varied } from '../table/varied.js';

/** The name that an expression gives to the field it becomes. */
export function ownName(e: Expression): string | undefined {
  if (e.kind === 'Attribute' || e.kind === 'Alias' || e.kind === 'LambdaVariable') return e.name;
  if (e.kind === 'OuterReference') return e.attribute.name;
  if (e.kind === 'GetStructField' || e.kind === 'GetArrayStructFields') return e.name ?? fieldOf(e).name;
  const key = isCall(e, 'GetMapValue') ? e.args[1] : undefined;
  return key?.kind === 'Literal' && typeof key.value === 'string' ? key.value : undefined;
}

function namedStructType(args: Args, scope: CallScope): DataType {
  if (args.length % 2 === 1) throw wrongCount('named_struct', 'an even number of arguments', args.length);
  const fields = pairs(args).map(([, value], index) => {
    const name = constantAt(args, 2 * index, scope);
    if (typeof name === 'string') return { name, type: typeOf(value), nullable: isNullable(value) };
    throw mismatch('CREATE_NAMED_STRUCT_WITHOUT_FOLDABLE_STRING', 'named_struct', 'needs constant strings as names');
  });
  return structType(fields);
}

function structSql(call: Call, printer: Printer): string {
  const args = call.spelling === 'struct' ? pairs(call.args).map(([, value]) => value) : call.args;
  return fill('$name($*)', { ...call, args }, printer);
}

export const structsTable = (): FunctionTable => ({
  named_struct: scalar('any...', namedStructType, {
    sql: structSql,
    nullable: false,
    nullTolerant: true,
    valueWithNulls: (a) => pairs(a.all()).map(([, value]) => value),
  }),
  struct: dispatch('any...', (args, scope) => {
    const named = args.flatMap((arg, index) => [stringLiteral(ownName(arg) ?? `col${index + 1}`), arg]);
    return varied(scope.call('named_struct', ...named), { spelling: 'struct' });
  }),
});
