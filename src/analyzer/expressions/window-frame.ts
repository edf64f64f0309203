import { castTo } from '../../functions/core/cast.js';
import { evaluate, isEvaluable } from '../../functions/core/evaluate.js';
import { mismatch } from '../../functions/core/mismatch.js';
import { resolveUnary } from '../../functions/core/operators.js';
import { windowRequirement } from '../../functions/registry.js';
import type { Expression, FrameBound, SortOrder, WindowFrame } from '../../ir/expression.js';
import { isFoldable } from '../../ir/properties.js';
import { typeOf } from '../../ir/schema.js';
import { SqlError } from '../../support/errors.js';
import type { FrameEdge, WindowSpec } from '../../syntax/expression.js';
import { equals } from '../../tree/equality.js';
import { compareValues } from '../../types/compare.js';
import { type DataType, isInterval, isNumeric, isOrderable, sameType } from '../../types/data-type.js';
import { typeSql } from '../../types/type-text.js';
import type { Environment } from '../environment.js';
import { quoted } from './naming.js';
import type { Resolver, Scope } from './scope.js';

function fitsOrder(offset: DataType, key: DataType): boolean {
  if (key.kind === 'date')
    return offset.kind === 'int' || offset.kind === 'yearMonth' || (offset.kind === 'dayTime' && offset.end === 'day');
  return key.kind === 'timestamp' || key.kind === 'timestampNtz' ? isInterval(offset) : sameType(offset, key);
}

/** A RANGE offset is measured in the one sort key. */
function rangeOffset(offset: Expression, order: readonly SortOrder[], env: Environment): Expression {
  const [key, ...others] = order;
  if (!key || others.length > 0) {
    throw mismatch('RANGE_FRAME_MULTI_ORDER', 'A RANGE frame with an offset needs exactly one ORDER BY key.');
  }
  const type = typeOf(key);
  const temporal = type.kind === 'date' || type.kind === 'timestamp' || type.kind === 'timestampNtz';
  if (!temporal && !isNumeric(type) && !isInterval(type)) {
    throw mismatch('SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE', `A RANGE frame cannot measure ${typeSql(type)}.`);
  }
  const cast = temporal || isInterval(type) !== isInterval(typeOf(offset)) ? offset : castTo(offset, type, env.context);
  if (fitsOrder(typeOf(cast), type)) return cast;
  const message = `An offset of type ${typeSql(typeOf(cast))} does not fit a key of type ${typeSql(type)}.`;
  throw mismatch('RANGE_FRAME_INVALID_TYPE', message);
}

function checkBounds({ lower, upper }: WindowFrame, env: Environment): void {
  if (lower === 'unboundedFollowing' || upper === 'unboundedPreceding') {
    throw mismatch('SPECIFIED_WINDOW_FRAME_INVALID_BOUND', 'The frame ends before it starts.');
  }
  if (typeof lower === 'string' || typeof upper === 'string') return;
  const type = typeOf(lower);
  if (!sameType(type, typeOf(upper))) {
    throw mismatch('SPECIFIED_WINDOW_FRAME_DIFF_TYPES', 'The two offsets of the frame have different types.');
  }
  if (!isOrderable(type) || !isEvaluable(lower) || !isEvaluable(upper)) return;
  if (compareValues(evaluate(lower, env.context), evaluate(upper, env.context), type) > 0) {
    throw mismatch('SPECIFIED_WINDOW_FRAME_WRONG_COMPARISON', 'The frame ends before it starts.');
  }
}

function writtenFrame(
  { unit, lower, upper }: NonNullable<WindowSpec['frame']>,
  order: readonly SortOrder[],
  scope: Scope,
  resolve: Resolver,
): WindowFrame {
  const bound = (edge: FrameEdge): FrameBound => {
    if (!('offset' in edge)) return edge.kind;
    const size = resolve(edge.offset, scope);
    if (!isFoldable(size)) throw new SqlError('_LEGACY_ERROR_TEMP_0064', 'A frame offset must be a constant.');
    const offset = edge.kind === 'preceding' ? resolveUnary('-', size, scope.env.context) : size;
    if (unit === 'range') return rangeOffset(offset, order, scope.env);
    if (typeOf(offset).kind === 'int') return offset;
    throw mismatch('SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE', 'A ROWS offset must be an INT.');
  };
  const unbounded = lower.kind === 'unboundedPreceding' && upper.kind === 'unboundedFollowing';
  if (unit === 'range' && order.length === 0 && !unbounded) {
    throw mismatch('RANGE_FRAME_WITHOUT_ORDER', 'A RANGE frame needs an ORDER BY.');
  }
  const frame = { unit, lower: bound(lower), upper: bound(upper) };
  checkBounds(frame, scope.env);
  return frame;
}

/** The frame of `call` over a window: as written, or as the function demands, or the default. */
export function resolveFrame(
  call: Expression,
  spec: WindowSpec,
  order: readonly SortOrder[],
  scope: Scope,
  resolve: Resolver,
): WindowFrame {
  const required = call.kind === 'Call' ? windowRequirement(call) : undefined;
  if (required?.ordered && order.length === 0) {
    throw new SqlError('_LEGACY_ERROR_TEMP_1037', `${quoted(call)} needs an ORDER BY in its window.`);
  }
  const written = spec.frame && writtenFrame(spec.frame, order, scope, resolve);
  if (written && required?.frame && !equals(written, required.frame)) {
    const condition = typeof required.frame.lower === 'string' ? '_LEGACY_ERROR_TEMP_1036' : '_LEGACY_ERROR_TEMP_1035';
    throw new SqlError(condition, `${quoted(call)} has a frame of its own, so leave this one out.`);
  }
  return (
    written ??
    required?.frame ??
    (order.length > 0
      ? { unit: 'range', lower: 'unboundedPreceding', upper: 'currentRow' }
      : { unit: 'rows', lower: 'unboundedPreceding', upper: 'unboundedFollowing' })
  );
}
