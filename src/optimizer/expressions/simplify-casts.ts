// Drops casts that make no difference. Below, `i` is an INT.
//
//   Before                               After
//   cast(i AS INT)                       i
//   cast(cast(i AS BIGINT) AS DOUBLE)    cast(i AS DOUBLE)
//   isnotnull(cast(i AS BIGINT))         isnotnull(i)

import { typeOf } from '../../ir/schema.js';
import { type DataType, isNumeric, typeEquals } from '../../types/data-type.js';
import { canUpCast } from '../../types/up-cast.js';
import { expressionRule } from '../rule.js';

const widens = (from: DataType, to: DataType): boolean => isNumeric(from) && isNumeric(to) && canUpCast(from, to);

/** The type with its elements or values allowed to be null. */
function admittingNulls(type: DataType): DataType {
  if (type.kind === 'array') return { ...type, containsNull: true };
  return type.kind === 'map' ? { ...type, valueContainsNull: true } : type;
}

export const simplifyCasts = expressionRule({
  name: 'SimplifyCasts',
  order: 'topDown',
  needs: ['IdleCast'],
  rewrite(e, { spark }) {
    if (e.kind === 'IsNotNull' && e.child.kind === 'Cast' && widens(typeOf(e.child.child), e.child.type)) {
      return spark.has('keepsCastsInNullTests') ? e : { ...e, child: e.child.child };
    }
    if (e.kind !== 'Cast' || (e.ofCharColumn && e.child.kind === 'Attribute')) return e;
    const { child, type } = e;
    const from = typeOf(child);
    if (typeEquals(from, type) || typeEquals(admittingNulls(from), type)) return child;
    return child.kind === 'Cast' && widens(typeOf(child.child), from) && widens(from, type)
      ? { ...e, child: child.child }
      : e;
  },
});
