import { and, ifElse, intLiteral, isNotNull, isNull, nullLiteral, stringLiteral } from '../../ir/build.js';
import type { Branch, Expression } from '../../ir/expression.js';
import { columnName, planText, textOptionsOf } from '../../ir/expression-text.js';
import { isNullable, typeOf } from '../../ir/schema.js';
import { at } from '../../support/collections.js';
import { SqlError } from '../../support/errors.js';
import { INLINE_COMMON_EXPRESSIONS } from '../../support/settings/functions.js';
import { compareValues } from '../../types/compare.js';
import { BOOLEAN, DOUBLE, FLOAT, NULL, STRING } from '../../types/data-type.js';
import { typeText } from '../../types/type-text.js';
import { asString, type Value } from '../../types/value.js';
import { castTo } from '../core/cast.js';
import { unify } from '../core/coercion.js';
import { resolveBinary, resolveCase, resolveIf } from '../core/operators.js';
import { comparing, pairs } from '../table/checks.js';
import { generic } from '../table/generic.js';
import {
  type Args,
  COMMON,
  dispatch,
  FIRST,
  type FunctionTable,
  type RowScope,
  replaced,
  type ScalarRow,
  type ScalarTraits,
  scalar,
} from '../table/row.js';

/** Lets `body` use `definition` several times; the optimizer then decides whether to compute it only once. */
function sharing(definition: Expression, scope: RowScope, body: (shared: Expression) => Expression): Expression {
  if (scope.settings.get(INLINE_COMMON_EXPRESSIONS)) return body(definition);
  const id = scope.nextId();
  const child = body({ kind: 'CommonRef', id, type: typeOf(definition), nullable: isNullable(definition) });
  return { kind: 'With', child, id, definition };
}

/** Spark does not count a shared value as constant until the optimizer has put it in place. */
const SHARES: ScalarTraits = { foldable: false };

function extreme(sign: 1 | -1): ScalarRow {
  return scalar('any, any, any...', COMMON, {
    prepare: (args, scope) => comparing(0)(unify(scope.invocation.name, args, scope, false), scope),
    nullable: 'all',
    nullTolerant: true,
    commutative: true,
    valueWithNulls: (a) =>
      a.all().reduce<Value>((best, value) => {
        const better = value !== null && (best === null || sign * compareValues(value, best, a.call.type) > 0);
        return better ? value : best;
      }, null),
  });
}

/** Conditions and values in turn, then perhaps the value for all other cases. */
function caseOf(args: Args, conditionOf: (test: Expression) => Expression, scope: RowScope): Expression {
  const branches = pairs(args).map(([test, value]): Branch => ({ condition: conditionOf(test), value }));
  return resolveCase(branches, args.length % 2 === 1 ? args.at(-1) : undefined, scope);
}

const conditional = (args: Args, scope: RowScope): Expression =>
  resolveIf(at(args, 0), at(args, 1), at(args, 2), scope);

function assertedText(e: Expression, scope: RowScope): string {
  if (!scope.spark.has('raisesBareMessages')) return columnName(e);
  const text = planText(e, textOptionsOf(scope));
  return e.kind === 'Attribute' ? `${text}: ${typeText(e.type)}` : text;
}

export const conditionalTable = (): FunctionTable => ({
  coalesce: scalar('any, any...', COMMON, {
    generic: 'T, T... => T',
    prepare: (args, scope) => unify('coalesce', args, scope),
    nullable: 'all',
    nullTolerant: true,
    valueWithNulls(a) {
      const index = a.call.args.findIndex((_, position) => a.value(position) !== null);
      return index < 0 ? null : a.value(index);
    },
  }),
  nvl: replaced('any, any', (args, scope) => scope.call('coalesce', ...args), {
    generic: 'T, T => T',
    aliases: ['ifnull'],
  }),
  nvl2: generic(
    'any, T, T => T',
    replaced('any, any, any', (args, scope) => conditional(args.with(0, isNotNull(at(args, 0))), scope)),
  ),
  nullif: generic(
    'T, T => T',
    replaced(
      'any, any',
      (args, scope) =>
        sharing(at(args, 0), scope, (value) =>
          ifElse(resolveBinary('=', value, at(args, 1), scope), nullLiteral(typeOf(value)), value),
        ),
      SHARES,
    ),
  ),
  nullifzero: generic(
    'numeric T => T',
    replaced('any', (args, scope) => {
      // Unlike `nullif`, it evaluates its argument twice.
      const value = at(args, 0);
      return ifElse(resolveBinary('=', value, intLiteral(0), scope), nullLiteral(typeOf(value)), value);
    }),
  ),
  zeroifnull: generic(
    'numeric T => T',
    replaced('any', (args, scope) => scope.call('coalesce', ...args, intLiteral(0))),
  ),
  equal_null: replaced('any, any', (args, scope) => resolveBinary('<=>', at(args, 0), at(args, 1), scope)),
  between: generic(
    'T, T, T => boolean',
    replaced(
      'any, any, any',
      (args, scope) =>
        sharing(at(args, 0), scope, (value) =>
          and(resolveBinary('>=', value, at(args, 1), scope), resolveBinary('<=', value, at(args, 2), scope)),
        ),
      SHARES,
    ),
  ),
  if: generic('boolean, T, T => T', dispatch('any, any, any', conditional)),
  when: dispatch('any, any, any...', (args, scope) => caseOf(args, (test) => test, scope)),
  decode: replaced('any, any, any...', (args, scope) => {
    if (args.length === 2) return scope.call('StringDecode', ...args);
    // With no default, Spark supplies a NULL of type STRING, which takes part in coercion.
    const cases = args.length % 2 === 0 ? args.slice(1) : [...args.slice(1), nullLiteral(STRING)];
    return caseOf(cases, (test) => resolveBinary('<=>', at(args, 0), test, scope), scope);
  }),
  isnull: dispatch('any', (args) => isNull(at(args, 0))),
  isnotnull: dispatch('any', (args) => isNotNull(at(args, 0))),
  greatest: generic('T, T... => T', extreme(1)),
  least: generic('T, T... => T', extreme(-1)),
  isnan: scalar('double|float', BOOLEAN, {
    nullable: false,
    nullTolerant: true,
    valueWithNulls: (a) => Number.isNaN(a.value(0)),
  }),
  nanvl: scalar('double|float|null, double|float|null', FIRST, {
    prepare(args, scope) {
      const kinds = args.map((arg) => typeOf(arg).kind);
      const type = kinds[0] === 'float' && kinds[1] !== 'double' ? FLOAT : DOUBLE;
      return args.map((arg) => castTo(arg, type, scope));
    },
    nullTolerant: true,
    valueWithNulls: (a) => a.value(Number.isNaN(a.value(0)) ? 1 : 0),
  }),
  raise_error: scalar('any', NULL, {
    prepare: (args, scope) =>
      scope.spark.has('raisesBareMessages')
        ? [castTo(at(args, 0), STRING, scope)]
        : [stringLiteral('USER_RAISED_EXCEPTION'), scope.call('map', stringLiteral('errorMessage'), ...args)],
    extra: 'NullType',
    nullable: true,
    nullTolerant: true,
    foldable: false,
    valueWithNulls(a) {
      if (a.count === 1) throw new SqlError('USER_RAISED_EXCEPTION', asString(a.value(0) ?? ''));
      throw new SqlError(a.text(0), asString(a.map(1).values[0] ?? ''));
    },
  }),
  assert_true: replaced(
    'any, any?',
    (args, scope) => resolveIf(at(args, 0), nullLiteral(NULL), scope.call('raise_error', at(args, 1)), scope),
    {
      prepare: (args, scope) =>
        args.length > 1 ? args : [...args, stringLiteral(`'${assertedText(at(args, 0), scope)}' is not true!`)],
    },
  ),
});
