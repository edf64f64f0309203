import { intLiteral, isNullLiteral } from '../../ir/build.js';
import type { Call, CallOptions, Expression } from '../../ir/expression.js';
import type { Printer } from '../../ir/function-def.js';
import { isFoldable } from '../../ir/properties.js';
import { typeOf } from '../../ir/schema.js';
import { at } from '../../support/collections.js';
import { SqlError } from '../../support/errors.js';
import { requireSyntax } from '../../support/releases/lacking.js';
import { type DataType, DOUBLE, FLOAT, isIntegral, STRING } from '../../types/data-type.js';
import { castTo } from '../core/cast.js';
import { widerType } from '../core/coercion.js';
import { resolveBinary } from '../core/operators.js';
import { constantAt } from '../table/checks.js';
import { wrongType } from '../table/errors.js';
import {
  type Args,
  type CallScope,
  FIRST,
  type FunctionTable,
  type RowScope,
  type ScalarRow,
  scalar,
} from '../table/row.js';
import { fill } from '../table/template.js';
import { varied } from '../table/varied.js';

/** The seed is the argument at `index`. Where there is none, one is drawn, and kept as an option. */
function drawnSeed(index: number): (args: Args, scope: CallScope) => CallOptions {
  return (args, scope): CallOptions => (args.length > index ? {} : { seed: scope.nextSeed() });
}

/** A written seed that is no child of the call, but a plain number. */
function seedOption(index: number): (args: Args, scope: CallScope) => CallOptions {
  return (_, scope) => {
    const { args, name } = scope.invocation;
    if (args.length <= index) return { seed: scope.nextSeed() };
    if (name === 'uuid' || name === 'shuffle')
      requireSyntax(scope, 'a seed for `uuid` and `shuffle`', undefined, 'WRONG_NUM_ARGS.WITHOUT_SUGGESTION');
    const seed = isIntegral(typeOf(at(args, index))) ? constantAt(args, index, scope) : undefined;
    if (typeof seed === 'number' || typeof seed === 'bigint') return { seed: BigInt(seed) };
    throw new SqlError('INVALID_PARAMETER_VALUE.LONG', `The seed of \`${name}\` must be a constant whole number.`);
  };
}

const isDrawn = (call: Call): boolean => call.options?.seed !== undefined;

const withSeedFlag = (call: Call, printer: Printer): string =>
  fill(isDrawn(call) ? '$name($*, $seed, true)' : '$name($*, false)', call, printer);

function randomDouble(name: string, aliases: readonly string[]): ScalarRow {
  return scalar('any?', DOUBLE, {
    aliases,
    prepare(args) {
      const [seed] = args;
      if (!seed) return args;
      if (!['int', 'long', 'null'].includes(typeOf(seed).kind)) throw wrongType(name, 'an INT or BIGINT seed', seed);
      if (!isFoldable(seed)) {
        throw new SqlError('SEED_EXPRESSION_IS_UNFOLDABLE', `The seed of \`${name}\` must be a constant.`);
      }
      return args;
    },
    options: drawnSeed(0),
    plan: (call, printer) => fill(isDrawn(call) ? '$name($seed)' : '$name($0)', call, printer),
    sql: `${name}($*)`,
    nullable: false,
    nullTolerant: true,
    deterministic: false,
  });
}

function uniformType(args: Args, scope: RowScope): DataType {
  const types = args.slice(0, 2).map(typeOf);
  if (types.some(({ kind }) => kind === 'double')) return DOUBLE;
  if (types.some(({ kind }) => kind === 'float')) return FLOAT;
  const decimals = types.filter(({ kind }) => kind === 'decimal');
  return widerType(decimals.length > 0 ? decimals : types, scope) ?? DOUBLE;
}

function uniform(args: Args, scope: RowScope, { type, options }: Call): Expression {
  const [low, high] = [castTo(at(args, 0), DOUBLE, scope), castTo(at(args, 1), DOUBLE, scope)];
  const seeds = args
    .slice(2)
    .map((seed) => ((seed.kind === 'Cast' && isNullLiteral(seed.child)) || isNullLiteral(seed) ? intLiteral(0) : seed));
  const drawn = scope.call('rand', ...seeds);
  const fraction = options?.seed ? varied(drawn, { options: { seed: options.seed } }) : drawn;
  const offset = resolveBinary('*', resolveBinary('-', high, low, scope), fraction, scope);
  return castTo(resolveBinary('+', low, offset, scope), type, scope);
}

export const randomTable = (): FunctionTable => ({
  rand: randomDouble('rand', ['random']),
  randn: randomDouble('randn', []),
  uniform: scalar('const numeric, const numeric, const int|long?', uniformType, {
    options: drawnSeed(2),
    plan: withSeedFlag,
    deterministic: false,
    replace: uniform,
  }),
  randstr: scalar('const int, const int|long?', STRING, {
    options: drawnSeed(1),
    plan: withSeedFlag,
    nullable: false,
    nullTolerant: true,
    deterministic: false,
  }),
  uuid: scalar('any?', STRING, {
    prepare: () => [],
    options: seedOption(0),
    extra: 'Some($seed)',
    deterministic: false,
  }),
  shuffle: scalar('array, any?', FIRST, {
    generic: 'array<T> => array<T>',
    prepare: (args) => args.slice(0, 1),
    options: seedOption(1),
    extra: 'Some($seed)',
    nullTolerant: true,
    deterministic: false,
  }),
});
