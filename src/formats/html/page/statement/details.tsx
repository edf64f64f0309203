import type { JSX } from 'preact';
import { splitOutside } from '../../../../golden/work/plan-lines.js';
import type { DrawnDefinition, DrawnOperator, DrawnPlan } from '../../../../report/drawing/drawing.js';
import { briefBytes } from '../../../../support/bytes.js';
import { at } from '../../../../support/collections.js';
import { counted, times } from '../../../../support/text.js';
import { conjunctsOf, itemsOf, partsOf, withoutIds } from '../graph/describe.js';
import { copiesHolding } from '../graph/frames.js';
import { twinsOf } from './choice.js';

type Fact = readonly [title: string, values: readonly string[]];

/** Spark prints these operators' arguments by position. */
const ARGUMENTS: readonly (readonly [RegExp, readonly string[]])[] = [
  [/^Project$/, ['Computes']],
  [/^Sort$/, ['Order', 'Global']],
  [/^Exchange$/, ['Partitioning', 'Reason']],
  [/^Window$/, ['Computes', 'Partition by', 'Order by']],
  [/^SortMergeJoin$/, ['Left keys', 'Right keys', 'Type', 'Condition']],
  [/HashJoin$/, ['Left keys', 'Right keys', 'Type', 'Builds', 'Condition']],
  [/^BroadcastNestedLoopJoin$/, ['Builds', 'Type', 'Condition']],
  [/^CartesianProduct$/, ['Condition']],
];

const valuesOf = (text: string): string[] => (text.startsWith('[') ? itemsOf(text) : conjunctsOf(text));

function argumentFacts(text: string): Fact[] {
  const { name, args } = partsOf(withoutIds(text));
  if (name === 'Filter') return [['Condition', conjunctsOf(args.join(', '))]];
  const titles = ARGUMENTS.find(([pattern]) => pattern.test(name))?.[1];
  if (titles)
    return titles.flatMap((title, index): Fact[] => {
      const value = args[index];
      return value === undefined || (title === 'Condition' && /^(true|false)$/.test(value))
        ? []
        : [[title, valuesOf(value)]];
    });
  return args.flatMap((arg): Fact[] => {
    const [, key, value] = /^(\w+)(?:=|: )(.*)$/s.exec(splitOutside(arg, ' Batched: ').at(-1) ?? '') ?? [];
    return key && value && key !== 'ReadSchema'
      ? [[key.replace(/^./, (first) => first.toUpperCase()), valuesOf(value)]]
      : [];
  });
}

function columnsOf({ operators }: DrawnPlan, index: number): readonly string[] {
  let operator: DrawnOperator | undefined = operators[index];
  while (operator && !operator.columns) operator = operators[operator.inputs[0] ?? -1];
  return operator?.columns ?? [];
}

interface Props {
  readonly plan: DrawnPlan;
  readonly index: number;
  readonly definitions: readonly DrawnDefinition[];
  onClose(): void;
}

export function Details({ plan, index, definitions, onClose }: Props): JSX.Element {
  const { text, table, bytes, stage } = at(plan.operators, index);
  const runs = twinsOf(plan, index).length;
  const reuses = plan.operators.filter((other) => other.reuses === index).length;
  const owners = copiesHolding(plan, index).flatMap(
    (copy) => definitions[at(plan.copies, copy).definition]?.name ?? [],
  );
  const columns = columnsOf(plan, index);
  const size = bytes === undefined ? '' : `, ${briefBytes(BigInt(bytes))}`;
  const facts: Fact[] = [
    ['Runs', runs > 1 ? [`${times(runs)}, in separate copies`] : reuses > 0 ? [`once, for ${reuses + 1} readers`] : []],
    ['Part of', owners.length > 0 ? [owners.join(' › ')] : []],
    ['Table', table === undefined ? [] : [table + size]],
    ...argumentFacts(text),
    ['Codegen stage', stage === undefined ? [] : [`${stage}`]],
    [`Gives ${counted(columns.length, 'column')}`, columns],
    ['As Spark prints it', [text]],
  ];
  return (
    <aside class="details" aria-label="Operator">
      <header>
        <h2>{partsOf(text).name}</h2>
        <button type="button" aria-label="Close" onClick={onClose}>
          ×
        </button>
      </header>
      <dl tabIndex={0}>
        {facts
          .filter(([, values]) => values.length > 0)
          .map(([title, values]) => [
            <dt key={title}>{title}</dt>,
            ...values.map((value) => <dd key={value}>{value}</dd>),
          ])}
      </dl>
    </aside>
  );
}
