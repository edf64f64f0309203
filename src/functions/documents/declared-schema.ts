// A parser's result may hold null anywhere, yet plans print its schema with the NOT NULLs that were declared. These are
// kept as paths, so that they outlive a rule that narrows the call's type.
import type { Call, CallOptions } from '../../ir/expression.js';
import { arrayType, type DataType, mapType, structType } from '../../types/data-type.js';

const SEPARATOR = '\0';

type AllowsNull = (path: string, allowsNow: boolean) => boolean;

function mapNullability(type: DataType, allowsNull: AllowsNull, path = ''): DataType {
  const part = (inner: DataType, nullable: boolean, step: string): [DataType, boolean] => [
    mapNullability(inner, allowsNull, `${path}/${step}`),
    allowsNull(`${path}/${step}`, nullable),
  ];
  if (type.kind === 'array') return arrayType(...part(type.element, type.containsNull, ''));
  if (type.kind === 'map') return mapType(type.key, ...part(type.value, type.valueContainsNull, ''));
  if (type.kind !== 'struct') return type;
  return structType(
    type.fields.map((field) => {
      const [inner, nullable] = part(field.type, field.nullable, field.name);
      return { name: field.name, type: inner, nullable };
    }),
  );
}

export function notNullOption(declared: DataType): CallOptions {
  const notNull: string[] = [];
  mapNullability(declared, (path, nullable) => {
    if (!nullable) notNull.push(path);
    return nullable;
  });
  return notNull.length > 0 ? { notNull: notNull.join(SEPARATOR) } : {};
}

/** The call's type as plans print it. */
export function shownSchema({ type, options }: Call): DataType {
  if (!options?.notNull) return type;
  const notNull = new Set(String(options.notNull).split(SEPARATOR));
  return mapNullability(type, (path) => !notNull.has(path));
}
