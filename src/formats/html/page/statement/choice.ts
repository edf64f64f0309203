// What the reader has chosen, and what that lights in the SQL and in a plan.
import type { Drawing, DrawnPlan, Stretch } from '../../../../report/drawing/drawing.js';
import type { StatementData } from '../../data.js';
import { copiesHolding } from '../graph/frames.js';
import { covers, type SqlLight } from '../sql/sql-pane.js';

export type Choice =
  | { readonly kind: 'remark' | 'definition'; readonly index: number }
  | { readonly kind: 'operator'; readonly index: number; readonly plan: DrawnPlan };

export const isSame = (a: Choice | undefined, b: Choice): boolean =>
  a?.kind === b.kind && a.index === b.index && (a.kind !== 'operator' || (b.kind === 'operator' && a.plan === b.plan));

function definitionOf(choice: Choice | undefined, { remarks }: StatementData): number | undefined {
  if (choice?.kind === 'remark') return remarks[choice.index]?.definition;
  return choice?.kind === 'definition' ? choice.index : undefined;
}

const findingOf = (
  choice: Choice | undefined,
  { remarks, drawing }: StatementData,
): Drawing['findings'][number] | undefined =>
  choice?.kind === 'remark' ? drawing?.findings[remarks[choice.index]?.finding ?? -1] : undefined;

/** The operator itself, and those that do the same work again. */
export const twinsOf = (plan: DrawnPlan, index: number): readonly number[] =>
  plan.repeats.find((operators) => operators.includes(index)) ?? [index];

export function litOperators(choice: Choice | undefined, data: StatementData, plan: DrawnPlan): Set<number> {
  if (choice?.kind === 'operator') return new Set(choice.plan === plan ? twinsOf(plan, choice.index) : []);
  const definition = definitionOf(choice, data);
  if (definition === undefined) return new Set(plan === data.drawing?.plan ? findingOf(choice, data)?.operators : []);
  const isIn = (index: number): boolean =>
    copiesHolding(plan, index).some((copy) => plan.copies[copy]?.definition === definition);
  return new Set([...plan.operators.keys()].filter(isIn));
}

export function sqlLight(choice: Choice | undefined, data: StatementData, { definitions, plan }: Drawing): SqlLight {
  const present = (...stretches: (Stretch | undefined)[]): Stretch[] => stretches.flatMap((stretch) => stretch ?? []);
  if (choice?.kind === 'operator') {
    const operator = choice.plan.operators[choice.index];
    const copy = choice.plan.copies[operator?.copy ?? -1];
    const own = operator?.written;
    return own
      ? { blocks: [own], marks: present(own.endLine - own.line < 3 ? own : undefined, copy?.reference) }
      : { blocks: present(definitions[copy?.definition ?? -1]?.extent), marks: present(copy?.reference) };
  }
  const definition = definitionOf(choice, data);
  if (definition === undefined) {
    const places = findingOf(choice, data)?.places ?? [];
    return { blocks: places, marks: places.filter(({ line, endLine }) => line === endLine) };
  }
  return {
    blocks: present(definitions[definition]?.extent),
    marks: plan.copies.flatMap((copy) => (copy.definition === definition && copy.reference) || []),
  };
}

/** What a click on a line of SQL chooses: a CTE or view that it reads, or else the innermost that it is part of. */
export function choiceAt({ definitions, plan }: Drawing, source: number, line: number): Choice | undefined {
  const read = plan.copies.find(({ reference }) => reference && covers(reference, source, line));
  const [around] = [...definitions.entries()]
    .filter(([, { extent }]) => covers(extent, source, line))
    .sort(([, a], [, b]) => b.extent.line - a.extent.line);
  const index = read?.definition ?? around?.[0];
  return index === undefined ? undefined : { kind: 'definition', index };
}
