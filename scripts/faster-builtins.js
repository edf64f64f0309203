// Rewrites two constructs that V8 runs slowly into equal ones, so that the source can keep the plain forms.
//
//   { ...node, child }   Object.assign({}, node, { child })   A leading spread gives its copies new hidden classes, by the
//                                                             ten thousand, which V8's property caches cannot hold.
//   list.flatMap(f)      flatMapOf(list, f)                   The built-in takes ten times as long as a loop. So does flat().
import { parseAst } from 'rolldown/parseAst';

/** Only these layers' objects never have users' names as keys, where `__proto__` would tell the two forms apart. */
const PLANNER =
  /src.(analyzer|cte|explain|functions|infer|ir|optimizer|parser|physical|report|session|tree|types)\b.*\.[jt]s$/;
const HELPERS = '\0flat-map';
const HELPER_CODE = `export function flatMapOf(items, change) {
  const all = [];
  for (let index = 0; index < items.length; index++) {
    const part = change ? change(items[index], index, items) : items[index];
    if (!Array.isArray(part)) all.push(part);
    else for (let inner = 0; inner < part.length; inner++) all.push(part[inner]);
  }
  return all;
}`;

const isSpread = (property) => property?.type === 'SpreadElement';

/** Neighbours that are no spreads share one literal. */
function between(previous, next) {
  if (isSpread(previous) === isSpread(next)) return ',';
  return isSpread(previous) ? ',{' : '},';
}

/** Each edit is a start, an end, and the text that goes between them. */
function spreadEdits({ start, end, properties }) {
  if (!isSpread(properties[0])) return [];
  const edits = properties.map((property, index) => {
    const previous = properties[index - 1];
    const opening = previous ? between(previous, property) : 'Object.assign({},';
    return [previous?.end ?? start, property.start + (isSpread(property) ? '...'.length : 0), opening];
  });
  return [...edits, [properties.at(-1).end, end, isSpread(properties.at(-1)) ? ')' : '})']];
}

function flatEdits({ callee, arguments: args, optional }, code) {
  const name = callee.type === 'MemberExpression' && !callee.computed && callee.property.name;
  if (args.length !== { flatMap: 1, flat: 0 }[name] || optional) return [];
  const [dot, bracket] = [code.lastIndexOf('.', callee.property.start), code.indexOf('(', callee.end)];
  return [
    [callee.start, callee.start, ' flatMapOf('],
    [dot, bracket + 1, ','],
  ];
}

/** A call within `a?.b.flat()` is skipped where `a` is absent, so it stays. */
function isAfterOptional(node) {
  const inner = node.callee ?? node.object ?? node.expression;
  return node.optional || (inner !== undefined && isAfterOptional(inner));
}

function editsIn(node, code) {
  if (typeof node !== 'object' || node === null) return [];
  const inner = Object.values(node).flatMap((child) => editsIn(child, code));
  if (node.type === 'ObjectExpression') return [...spreadEdits(node), ...inner];
  return node.type === 'CallExpression' && !isAfterOptional(node) ? [...flatEdits(node, code), ...inner] : inner;
}

export function withFasterBuiltins(code, lang = 'ts') {
  const edits = editsIn(parseAst(code, { lang }), code).sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const pieces = edits.map(([start, , text], index) => code.slice(edits[index - 1]?.[1] ?? 0, start) + text);
  return pieces.join('') + code.slice(edits.at(-1)?.[1] ?? 0);
}

export const fasterBuiltins = {
  name: 'faster-builtins',
  resolveId: { filter: { id: /^flat-map$/ }, handler: () => HELPERS },
  load: { filter: { id: /^.flat-map$/ }, handler: () => HELPER_CODE },
  transform: {
    filter: { id: PLANNER, code: /\{\s*\.\.\.|\.flat(Map)?\(/ },
    handler: (code) => `import { flatMapOf } from 'flat-map';${withFasterBuiltins(code)}`,
  },
};
