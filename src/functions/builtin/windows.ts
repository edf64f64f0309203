import { intLiteral, nullLiteral } from '../../ir/build.js';
import type { Call, Literal, WindowFrame } from '../../ir/expression.js';
import type { Printer } from '../../ir/function-def.js';
import { at } from '../../support/collections.js';
import { SqlError } from '../../support/errors.js';
import { type DataType, DOUBLE, INT, NULL } from '../../types/data-type.js';
import { unifyCollations } from '../core/collation.js';
import { atLeast, coerce, constantAt } from '../table/checks.js';
import { generic } from '../table/generic.js';
import {
  type Args,
  argumentType,
  type CallScope,
  FIRST,
  type FunctionTable,
  type ScalarRow,
  type ScalarTraits,
  scalar,
} from '../table/row.js';
import { fill } from '../table/template.js';

const SO_FAR: WindowFrame = { unit: 'rows', lower: 'unboundedPreceding', upper: 'currentRow' };

function numbering(takes: string, type: DataType, traits?: ScalarTraits): ScalarRow {
  return scalar(takes, type, { nullable: false, window: () => ({ ordered: true, frame: SO_FAR }), ...traits });
}

/** A rank's children are the window's sort keys, whatever arguments it was given. */
function ranking(type: DataType, sql: string): ScalarRow {
  return numbering('any...', type, {
    prepare: (_, { invocation }) => (invocation.windowOrder ?? []).map((order) => order.child),
    sql,
  });
}

const ignoresNulls = (index: number) => (_: Args, scope: CallScope) => ({
  ignoreNulls: scope.invocation.ignoreNulls === true || constantAt(scope.invocation.args, index, scope) === true,
});

/** The call holds the distance in rows after the current one, so for `lag` the opposite of what was written. */
function offset(direction: 1 | -1): ScalarRow {
  const turned = (distance: unknown): Literal => intLiteral(direction * Number(distance) + 0);
  const sql = (call: Call, printer: Printer): string => {
    const distance = at(call.args, 1);
    const written = distance.kind === 'Literal' ? turned(distance.value) : distance;
    return fill('$name($*)', { ...call, args: call.args.with(1, written) }, printer);
  };
  return scalar('any, const any?, any?, const boolean?', FIRST, {
    modifiers: ['ignoreNulls'],
    defaults: [1, nullLiteral(NULL)],
    prepare(args, scope) {
      if (argumentType(args, 1).kind !== 'int') {
        throw new SqlError('_LEGACY_ERROR_TEMP_1035', `The offset of \`${scope.invocation.name}\` must be an INT.`);
      }
      const values = unifyCollations([at(args, 0), at(args, 2)], scope);
      const typed = values.toSpliced(1, 0, direction > 0 ? at(args, 1) : turned(constantAt(args, 1, scope)));
      return coerce(typed, ['any', INT, [FIRST(typed), NULL]], scope);
    },
    options: ignoresNulls(3),
    sql,
    window: ({ args }) => ({ ordered: true, frame: { unit: 'rows', lower: at(args, 1), upper: at(args, 1) } }),
  });
}

export const windowsTable = (): FunctionTable => ({
  row_number: numbering('', INT),
  rank: ranking(INT, 'RANK()'),
  dense_rank: ranking(INT, 'DENSE_RANK()'),
  percent_rank: ranking(DOUBLE, 'PERCENT_RANK()'),
  cume_dist: numbering('', DOUBLE, { window: () => ({ ordered: true, frame: { ...SO_FAR, unit: 'range' } }) }),
  ntile: numbering('const int?', INT, { exact: true, defaults: [1], prepare: atLeast(1, 0) }),
  lead: generic('T, any, T => T', offset(1)),
  lag: generic('T, any, T => T', offset(-1)),
  nth_value: scalar('any, const int, const boolean?', FIRST, {
    generic: 'T => T',
    modifiers: ['ignoreNulls'],
    prepare: (args, scope) => atLeast(1, 1)(args.slice(0, 2), scope),
    options: ignoresNulls(2),
    extra: '$ignoreNulls',
    sql: (call, printer) => fill(`$name($*)${call.options?.ignoreNulls ? ' ignore nulls' : ''}`, call, printer),
    nullable: true,
    window: () => ({ ordered: true }),
  }),
});
