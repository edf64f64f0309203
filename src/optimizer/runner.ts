import { kindMask, maskOf, ownExpressionsMask, planMask } from '../ir/patterns.js';
import type { LogicalPlan } from '../ir/plan.js';
import { mapPlanChildren, planTree } from '../ir/plan-tree.js';
import { at } from '../support/collections.js';
import { MAX_ITERATIONS } from '../support/settings/optimizer.js';
import { equals } from '../tree/equality.js';
import { type Mask, overlaps, union } from '../tree/mask.js';
import { memoize } from '../tree/memo.js';
import type { Batch, OptimizerContext, Rule } from './rule.js';

export type RuleListener = (name: string, before: LogicalPlan, after: LogicalPlan) => void;

/** What the runner remembers of a subtree, or of one operator's expressions. */
interface Notes {
  readonly mask: Mask;
  /** One bit for each rule that is known to leave it alone. */
  readonly idle: number[];
}

interface Subtree extends Notes {
  readonly plan: LogicalPlan;
  readonly expressions: Notes;
  readonly children: readonly Subtree[];
}

/** A rule with its patterns, and its place in `Notes.idle`. */
interface Slot {
  readonly rule: Rule;
  readonly needs: Mask | undefined;
  readonly word: number;
  readonly bit: number;
}

const WORD = 30;

const needsOf = memoize(({ needs }: Rule): Mask | undefined => needs && maskOf(...needs));

function mayChange({ mask, idle }: Notes, { needs, word, bit }: Slot): boolean {
  return (needs === undefined || overlaps(mask, needs)) && ((idle[word] ?? 0) & bit) === 0;
}

function noteIdle({ idle }: Notes, { word, bit }: Slot): void {
  idle[word] = (idle[word] ?? 0) | bit;
}

/** Stays the same object when the most common operators are rebuilt over new children. */
function expressionHolder(plan: LogicalPlan): object | undefined {
  if (plan.kind === 'Project') return plan.projectList;
  return plan.kind === 'Filter' || plan.kind === 'Join' ? plan.condition : undefined;
}

/** Where a node keeps the notes of the last runner that met it. A WeakMap would keep dead plans from dying young. */
interface Pocket<N extends Notes> {
  runner: symbol | undefined;
  notes: N | undefined;
}

const subtreePocket = memoize((_: LogicalPlan): Pocket<Subtree> => ({ runner: undefined, notes: undefined }));
const expressionsPocket = memoize((_: object): Pocket<Notes> => ({ runner: undefined, notes: undefined }));

const withMaskOf = (mask: Mask, notes: Notes): Mask => union(notes.mask, mask);

function withChildren(plan: LogicalPlan, children: readonly Subtree[]): LogicalPlan {
  let index = 0;
  return mapPlanChildren(plan, () => at(children, index++).plan);
}

/**
 * Applies rules to plans. A rule sees nothing but the subtree that it rewrites, so one that left a subtree alone will do
 * so again. Later rounds of a batch therefore visit only what has changed.
 */
export class Runner {
  private readonly id = Symbol();
  private readonly slots = new Map<Rule, Slot>();

  constructor(
    private readonly context: OptimizerContext,
    private readonly onRule?: RuleListener,
  ) {}

  run(plan: LogicalPlan, batches: readonly Batch[]): LogicalPlan {
    return batches.reduce((current, batch) => this.runBatch(current, batch), this.subtreeOf(plan)).plan;
  }

  private runBatch(root: Subtree, batch: Batch): Subtree {
    const rounds = batch.untilStable ? this.context.settings.get(MAX_ITERATIONS) : 1;
    const slots = batch.rules.map((rule) => this.slotOf(rule));
    let current = root;
    for (let round = 1; round <= rounds; round++) {
      const start = current;
      for (const slot of slots) {
        if (!mayChange(current, slot)) continue;
        const next = this.apply(current, slot);
        if (this.onRule && !equals(current.plan, next.plan)) this.onRule(slot.rule.name, current.plan, next.plan);
        current = next;
      }
      // Identity is not enough, because some rules undo each other within a round.
      if (round < rounds && equals(start.plan, current.plan)) break;
    }
    return current;
  }

  private apply(subtree: Subtree, slot: Slot): Subtree {
    const { order, finish } = slot.rule;
    if (order === 'root') return this.rewrite(subtree, slot);
    let result =
      order === 'topDown'
        ? this.applyBelow(this.rewrite(subtree, slot), slot)
        : this.rewrite(this.applyBelow(subtree, slot), slot);
    const finished = finish ? finish(result.plan) : result.plan;
    // Finishing often undoes the rewrite, and the old node is the one about which things are remembered.
    if (finished !== result.plan) result = equals(finished, subtree.plan) ? subtree : this.subtreeOf(finished);
    if (result === subtree) noteIdle(subtree, slot);
    return result;
  }

  /** The hottest loop of the optimizer, so it allocates nothing while the rule is idle. */
  private applyBelow(subtree: Subtree, slot: Slot): Subtree {
    const { children } = subtree;
    let changed: Subtree[] | undefined;
    for (let index = 0; index < children.length; index++) {
      const child = children[index];
      if (child === undefined || !mayChange(child, slot)) continue;
      const next = this.apply(child, slot);
      if (next === child) continue;
      changed ??= children.slice();
      changed[index] = next;
    }
    return changed ? this.remember(withChildren(subtree.plan, changed), subtree.expressions, changed) : subtree;
  }

  private rewrite(subtree: Subtree, slot: Slot): Subtree {
    const { rule } = slot;
    if (rule.expressionsOnly && !mayChange(subtree.expressions, slot)) return subtree;
    const plan = rule.rewrite(subtree.plan, this.context);
    if (plan !== subtree.plan) return this.subtreeOf(plan);
    if (rule.expressionsOnly) noteIdle(subtree.expressions, slot);
    return subtree;
  }

  private slotOf(rule: Rule): Slot {
    let slot = this.slots.get(rule);
    if (!slot) {
      const index = this.slots.size;
      slot = {
        rule,
        needs: needsOf(rule),
        word: Math.floor(index / WORD),
        bit: 1 << (index % WORD),
      };
      this.slots.set(rule, slot);
    }
    return slot;
  }

  private subtreeOf(plan: LogicalPlan): Subtree {
    const { runner, notes } = subtreePocket(plan);
    return notes && runner === this.id ? notes : this.meet(plan);
  }

  private meet(plan: LogicalPlan): Subtree {
    const children = planTree.children(plan).map((child) => this.subtreeOf(child));
    return this.remember(plan, this.expressionNotes(plan), children);
  }

  private expressionNotes(plan: LogicalPlan): Notes {
    const holder = expressionHolder(plan);
    const pocket = holder && expressionsPocket(holder);
    if (pocket?.notes && pocket.runner === this.id) return pocket.notes;
    const notes = { mask: ownExpressionsMask(plan), idle: [0, 0, 0, 0] };
    return pocket ? this.keep(pocket, notes) : notes;
  }

  private remember(plan: LogicalPlan, expressions: Notes, children: readonly Subtree[]): Subtree {
    const mask = children.reduce(withMaskOf, union(expressions.mask, kindMask(plan)));
    return this.keep(subtreePocket(plan), { mask, idle: [0, 0, 0, 0], plan, expressions, children });
  }

  private keep<N extends Notes>(pocket: Pocket<N>, notes: N): N {
    pocket.runner = this.id;
    pocket.notes = notes;
    return notes;
  }
}

/** Applies one rule once, from inside another. */
export function applyRule(plan: LogicalPlan, rule: Rule, context: OptimizerContext): LogicalPlan {
  const needs = needsOf(rule);
  if (needs && !overlaps(planMask(plan), needs)) return plan;
  return new Runner(context).run(plan, [{ name: rule.name, rules: [rule] }]);
}
