// Small random changes to SQL, JSON and binary files. Many keep the input well formed, so that they reach later stages.

const TOKEN = /--.*|'(?:[^'\\]|\\.)*'|`[^`]*`|\d+(?:\.\d+)?|\w+|[<>=!|:-]+|\s+|./g;

const LITERALS = [
  ..."NULL true 0 -1 1 2 1.5 1e308 -0.0D 127Y 2147483647 -2147483648 9223372036854775807 '' 'x' '%' '(' '\\\\' X'00'".split(
    ' ',
  ),
  ...["DATE '9999-12-31'", "'2024-02-30'", 'INTERVAL 1 DAY', 'INTERVAL -1 YEAR', '9'.repeat(38), 'array()', 'map()'],
  ...['struct(1)', 'array(NULL)', 'rand()', '(SELECT 1)', 'count(*)', 'rank() OVER (ORDER BY 1)', 'explode(array(1))'],
  ...['*', 'x -> x', '__proto__', 'constructor', '`a.b`', '``', ':name', 'DEFAULT'],
];
const INTERCHANGEABLE = [
  '= <> < >= <=> + - * / % || & DIV AND OR LIKE',
  'LEFT RIGHT FULL INNER CROSS ANTI SEMI NATURAL',
  'UNION INTERSECT EXCEPT',
  'ALL DISTINCT',
  'ORDER SORT CLUSTER DISTRIBUTE GROUP',
  'WHERE HAVING QUALIFY LIMIT',
  'ROWS RANGE',
  'INT BIGINT STRING DOUBLE DATE TIMESTAMP BOOLEAN BINARY VARIANT VOID DECIMAL(38,38) ARRAY<INT> CHAR(2) INTERVAL',
].map((words) => words.split(' '));
const NOISE = [
  ..."( ) , . ; ' ` /* /*+ -- $$ {{ é \0 \\ NOT LATERAL RECURSIVE MATERIALIZED DISTINCT OVER () |>".split(' '),
];

const KEYWORD =
  /^(select|from|where|as|with|on|by|join|case|when|then|else|end|is|in|not|over|partition|using|between)$/i;

/** A literal, a column or a function. The names of tables and aliases are left out, since a change there only breaks. */
function isValue(tokens, index) {
  const isDefined =
    /^(from|join|as|with|\.)$/i.test(tokens[index - 2] ?? '') || /^(as|\.)$/i.test(tokens[index + 2] ?? '');
  return /^[a-z\d']/.test(tokens[index]) && !KEYWORD.test(tokens[index]) && !isDefined && tokens[index + 1] !== '.';
}

const tokensOf = (text) => (text.match(TOKEN) ?? []).filter((token) => !token.startsWith('--'));

/** Another token that could stand where this one does. */
function alike(tokens, index, random, functionNames) {
  const token = tokens[index];
  const group = INTERCHANGEABLE.find((words) => words.includes(token.toUpperCase()));
  if (group) return random.pick(group);
  if (/^\w/.test(token) && tokens[index + 1] === '(') return random.pick(functionNames);
  const names = tokens.filter((other, place) => /^[a-z]/.test(other) && isValue(tokens, place));
  return /^[a-z]/.test(token) && names.length > 0 && random.chance(0.6) ? random.pick(names) : random.pick(LITERALS);
}

export function mutateSql(text, donor, random, functionNames) {
  const tokens = tokensOf(text);
  for (
    let left = random.weighted([
      [16, 1],
      [3, 2],
      [1, 4],
    ]);
    left > 0;
    left--
  ) {
    const places = [...tokens.keys()].filter((place) => /\S/.test(tokens[place]));
    if (places.length === 0) break;
    const index = random.pick(places);
    const values = places.filter((place) => isValue(tokens, place));
    const value = values.length > 0 ? random.pick(values) : index;
    const stretch = (from) => from.slice(random.between(0, from.length)).slice(0, random.between(1, 12)).join('');
    random.weighted([
      [20, () => tokens.splice(value, 1, alike(tokens, value, random, functionNames))],
      [3, () => tokens.splice(index, 1, alike(tokens, index, random, functionNames))],
      [2, () => tokens.splice(value, 1, `${random.pick(functionNames)}(${tokens[value]})`)],
      [2, () => tokens.splice(index, random.between(1, 6))],
      [1, () => tokens.splice(index, 0, ` ${random.pick(NOISE)} `)],
      [2, () => tokens.splice(index, 0, ` ${stretch(random.chance(0.5) ? tokens : tokensOf(donor))} `)],
    ])();
  }
  return tokens.join('');
}

const MARKS = [...'\'"`(){}[]:,#%$\\\n\r\t\0é😀', '"""', '{{', '{%', '    ', '\ufeff', '\u2028'];

/** For the code around SQL, whatever its language. */
export function mutateText(text, random) {
  const start = random.between(0, text.length);
  const from = random.between(0, text.length);
  const added = random.pick(['', random.pick(MARKS), text.slice(from, from + random.between(1, 40))]);
  return text.slice(0, start) + added + text.slice(start + random.pick([0, 0, 1, random.between(1, 20)]));
}

const JSON_VALUES = [null, true, 0, -1, 1.5, 1e30, '', 'x', 'decimal(99,1)', 'array<', '__proto__', [], [null], {}];

export function mutateJson(value, random) {
  const keys = typeof value === 'object' && value !== null ? Object.keys(value) : [];
  if (keys.length === 0 || random.chance(0.1)) return random.pick(JSON_VALUES);
  const key = random.pick(keys);
  const copy = Array.isArray(value) ? [...value] : { ...value };
  if (random.chance(0.1)) delete copy[key];
  else copy[key] = random.chance(0.1) ? value[random.pick(keys)] : mutateJson(value[key], random);
  return copy;
}

/** Changes bytes mostly near the end, where Parquet keeps its footer. */
export function mutateBytes(bytes, random) {
  if (random.chance(0.05)) return bytes.subarray(0, random.between(0, bytes.length));
  const copy = Buffer.from(bytes);
  for (let left = random.between(1, 3); left > 0; left--) {
    copy[Math.floor(copy.length * (1 - random.next() ** 2))] = random.pick([0, 1, 127, 255, random.between(0, 255)]);
  }
  return copy;
}
