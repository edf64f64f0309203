// An operator in a few words. This reads its line of the plan, which is all that a golden file has of it.
import { splitOutside } from '../../../../golden/work/plan-lines.js';
import type { DrawnOperator } from '../../../../report/drawing/drawing.js';

/** `plumbing` is hidden unless asked for; a `step` gets one line, and the others two. */
export type Role = 'scan' | 'join' | 'aggregate' | 'window' | 'work' | 'exchange' | 'step' | 'plumbing';

export interface Description {
  readonly name: string;
  readonly brief: string;
  readonly role: Role;
  /** For a scan, the partitions that it keeps to. */
  readonly pruning?: string | undefined;
}

const LONGEST_BRIEF = 200;
/** Splitting a chain of ANDs takes time quadratic in its length. */
const LONGEST_SPLIT = 10_000;

export const doesWork = ({ role }: Description): boolean => !['exchange', 'step', 'plumbing'].includes(role);

/** The last part of a table's name or path, or of a view's name. */
export const shortTable = (table: string): string =>
  table.split(table.includes('/') ? '/' : '.').findLast(Boolean) ?? table;

export const withoutIds = (text: string): string => text.replace(/,? \[(plan_)?id=#?\d+\]|(?<=[\w)`])#\d+L?/g, '');

/** The items of `[a, b]`, of `(a, b)`, or of `keys=[a, b]`. */
export const itemsOf = (list = ''): string[] => splitOutside(list.replace(/^[^[(]*[[(]|[\])]$/g, ''), ', ');

export function partsOf(text: string): { name: string; args: string[] } {
  const [, name = text, rest = ''] = /^!?(Execute \w+|Scan In-memory table|\w+)(.*)$/s.exec(text) ?? [];
  return { name, args: splitOutside(rest.startsWith('(') ? rest.slice(1, -1) : rest.trim(), ', ') };
}

function bare(condition: string): string {
  const isWrapped = condition.startsWith('(') && splitOutside(condition, ' ').length === 1 && condition.endsWith(')');
  return isWrapped ? condition.slice(1, -1) : condition;
}

export function conjunctsOf(condition: string): string[] {
  if (condition.length > LONGEST_SPLIT) return [condition];
  const parts = splitOutside(bare(condition), ' AND ');
  return parts.length > 1 ? parts.flatMap(conjunctsOf) : parts;
}

/** Spark adds a null check for nearly every column that it compares, and these would crowd out the rest. */
function conditionBrief(parts: readonly string[]): string {
  return parts
    .filter((part) => !part.startsWith('isnotnull('))
    .map((part) => part.replace(/^might_contain\(.*xxhash64\((.*), 42\).*/, 'bloom filter on $1'))
    .map((part) => part.replace(/^dynamicpruningexpression\((\S+) IN .*/, '$1 from a join'))
    .map((part) => part.replace(/cast\((\w+) as decimal\([\d,]+\)\)/g, '$1'))
    .map((part) => (part.includes(' OR ') ? `(${part})` : part))
    .join(' AND ');
}

function filter(condition: string): Description {
  const brief = conditionBrief(conjunctsOf(condition));
  return brief ? { name: 'Filter', brief, role: 'step' } : { name: 'Filter', brief: condition, role: 'plumbing' };
}

function pruningOf(args: readonly string[]): string | undefined {
  const filters = itemsOf(args.find((arg) => /^(PartitionFilters|RuntimeFilters): /.test(arg)));
  return (
    conditionBrief(filters.flatMap(conjunctsOf).filter((part) => part !== 'dynamicpruningexpression(true)')) ||
    undefined
  );
}

/** `table` is what it joins to its other input, where that is a table alone. */
function joinBrief(args: readonly string[], table: string | undefined): string {
  const [left, right, type] = args;
  if (!left?.startsWith('[')) return args.filter((arg) => !/^Build(Left|Right)$/.test(arg)).join(', ');
  const others = itemsOf(right);
  const keys = itemsOf(left).map((key, index) => (key === others[index] ? key : `${key} = ${others[index]}`));
  return [type === 'Inner' && table ? '' : type, table, 'on', keys.join(', ')].filter(Boolean).join(' ');
}

function joinedTable(operators: readonly DrawnOperator[], { inputs, text }: DrawnOperator): string | undefined {
  let side = operators[inputs[text.includes(', BuildLeft') ? 0 : 1] ?? -1];
  while (side && side.table === undefined && side.inputs.length < 2 && !/^\w+Aggregate|^Window/.test(side.text))
    side = operators[side.reuses ?? side.inputs[0] ?? -1];
  return side?.table && shortTable(side.table);
}

function exchangeBrief([partitioning = '']: readonly string[]): string {
  const kind = /^(hash|range)partitioning/.exec(partitioning)?.[1];
  return kind ? `${kind} by ${itemsOf(partitioning).slice(0, -1).join(', ')}` : partitioning;
}

function windowBrief([functions, keys]: readonly string[]): string {
  const calls = itemsOf(functions).map((call) => call.replace(/ windowspecdefinition\(.*/, ''));
  const isPartitioned = keys !== undefined && !/ NULLS (FIRST|LAST)/.test(keys);
  return `${calls.join(', ')} ${isPartitioned ? `by ${itemsOf(keys).join(', ')}` : 'over all rows'}`;
}

function aggregate(name: string, [keys, functions]: readonly string[], isPartial: boolean): Description {
  const by = itemsOf(keys).join(', ');
  const brief = by ? `by ${by}` : itemsOf(functions).join(', ');
  return isPartial ? { name, brief: 'partial', role: 'plumbing' } : { name, brief, role: 'aggregate' };
}

function described(operator: DrawnOperator, operators: readonly DrawnOperator[], isPartial: boolean): Description {
  const { text, table } = operator;
  const { name, args } = partsOf(withoutIds(text));
  const all = args.join(', ');
  if (table !== undefined) return { name, brief: shortTable(table), role: 'scan', pruning: pruningOf(args) };
  if (/Join$|^CartesianProduct$/.test(name))
    return { name, brief: joinBrief(args, joinedTable(operators, operator)), role: 'join' };
  if (/^(Hash|ObjectHash|Sort)Aggregate$/.test(name)) return aggregate(name, args, isPartial);
  if (name === 'Window') return { name, brief: windowBrief(args), role: 'window' };
  if (name === 'Exchange') return { name, brief: exchangeBrief(args), role: 'exchange' };
  if (name === 'BroadcastExchange') return { name, brief: '', role: 'exchange' };
  if (name === 'ReusedExchange') return { name, brief: exchangeBrief([args[1] ?? '']), role: 'exchange' };
  if (name === 'Filter') return filter(all);
  if (name === 'Sort')
    return { name, brief: itemsOf(args[0]).join(', '), role: args[1] === 'true' ? 'step' : 'plumbing' };
  if (/^(Project|ColumnarToRow|RowToColumnar|WriteFiles|InMemoryRelation)$/.test(name))
    return { name, brief: all, role: 'plumbing' };
  const isWork = /Python|Scan|^(Execute|Generate|Aggregate|Range|UnionLoop|MergeRows)/.test(name);
  return { name, brief: all, role: isWork ? 'work' : 'step' };
}

/** The first phase of an aggregate that has only keys looks like the last, so its place tells them apart. */
function partialAggregates(operators: readonly DrawnOperator[]): Set<number> {
  const keysOf = (index: number): string | undefined =>
    /^!?\w+Aggregate\((keys?=\[.*?\]), functions=/.exec(withoutIds(operators[index]?.text ?? ''))?.[1];
  const partial = new Set<number>();
  for (let index = operators.length - 1; index >= 0; index--) {
    const keys = keysOf(index);
    if (keys === undefined) continue;
    if (/functions=\[(partial|merge)_/.test(operators[index]?.text ?? '')) partial.add(index);
    if (partial.has(index) || !operators[index]?.text.includes('functions=[]')) continue;
    let below = operators[index]?.inputs[0] ?? -1;
    while (/^(Exchange|Sort) /.test(operators[below]?.text ?? '')) below = operators[below]?.inputs[0] ?? -1;
    if (keysOf(below) !== undefined && operators[below]?.text.includes('functions=[]')) partial.add(below);
  }
  return partial;
}

export function describeAll(operators: readonly DrawnOperator[], namesJoined = true): Description[] {
  const partial = partialAggregates(operators);
  return operators.map((operator, index) => {
    const description = described(operator, namesJoined ? operators : [], partial.has(index));
    return { ...description, brief: description.brief.slice(0, LONGEST_BRIEF) };
  });
}
