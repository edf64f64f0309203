import { maskOf, planMask } from '../ir/patterns.js';
import type { LogicalPlan } from '../ir/plan.js';
import { mapPlanChildren } from '../ir/plan-tree.js';
import { MAX_ITERATIONS } from '../support/settings/optimizer.js';
import { equals } from '../tree/equality.js';
import { type Mask, overlaps } from '../tree/mask.js';
import type { Batch, OptimizerContext, Rule } from './rule.js';

export type RuleListener = (name: string, before: LogicalPlan, after: LogicalPlan) => void;

/** What the runner remembers of a subtree. */
interface Subtree {
  readonly mask: Mask;
  /** One bit for each rule that is known to leave it alone. */
  readonly idle: number[];
}

/** A rule's patterns, and its place in `Subtree.idle`. */
interface Slot {
  readonly needs: Mask | undefined;
  readonly word: number;
  readonly bit: number;
}

const WORD = 30;

/**
 * Applies rules to plans. A rule sees nothing but the subtree that it rewrites, so one that left a subtree alone will do
 * so again. Later rounds of a batch therefore visit only what has changed.
 */
export class Runner {
  private readonly subtrees = new WeakMap<LogicalPlan, Subtree>();
  private readonly slots = new Map<Rule, Slot>();

  constructor(
    private readonly context: OptimizerContext,
    private readonly onRule?: RuleListener,
  ) {}

  run(plan: LogicalPlan, batches: readonly Batch[]): LogicalPlan {
    return batches.reduce((current, batch) => this.runBatch(current, batch), plan);
  }

  private runBatch(plan: LogicalPlan, batch: Batch): LogicalPlan {
    const rounds = batch.untilStable ? this.context.settings.get(MAX_ITERATIONS) : 1;
    let current = plan;
    for (let round = 1; round <= rounds; round++) {
      const start = current;
      for (const rule of batch.rules) {
        const next = this.apply(current, rule);
        if (this.onRule && !equals(current, next)) this.onRule(rule.name, current, next);
        current = next;
      }
      // Identity is not enough, because some rules undo each other within a round.
      if (round < rounds && equals(start, current)) break;
    }
    return current;
  }

  private apply(root: LogicalPlan, rule: Rule): LogicalPlan {
    const { needs, word, bit } = this.slotOf(rule);
    if (needs && !overlaps(this.subtreeOf(root).mask, needs)) return root;
    if (rule.order === 'root') return rule.rewrite(root, this.context);
    const down = (plan: LogicalPlan): LogicalPlan => {
      const rewritten = mapPlanChildren(rule.rewrite(plan, this.context), walk);
      const finished = rule.finish?.(rewritten) ?? rewritten;
      // Finishing often undoes the rewrite, and the old node is the one about which things are remembered.
      return finished !== rewritten && equals(finished, plan) ? plan : finished;
    };
    const walk = (plan: LogicalPlan): LogicalPlan => {
      const { mask, idle } = this.subtreeOf(plan);
      const known = idle[word] ?? 0;
      if (known & bit || (needs && !overlaps(mask, needs))) return plan;
      const result = rule.order === 'topDown' ? down(plan) : rule.rewrite(mapPlanChildren(plan, walk), this.context);
      if (result === plan) idle[word] = known | bit;
      return result;
    };
    return walk(root);
  }

  private slotOf(rule: Rule): Slot {
    let slot = this.slots.get(rule);
    if (!slot) {
      const index = this.slots.size;
      slot = { needs: rule.needs && maskOf(...rule.needs), word: Math.floor(index / WORD), bit: 1 << (index % WORD) };
      this.slots.set(rule, slot);
    }
    return slot;
  }

  private subtreeOf(plan: LogicalPlan): Subtree {
    let subtree = this.subtrees.get(plan);
    if (!subtree) {
      subtree = { mask: planMask(plan), idle: [0, 0, 0, 0] };
      this.subtrees.set(plan, subtree);
    }
    return subtree;
  }
}

/** Applies one rule once, from inside another. */
export function applyRule(plan: LogicalPlan, rule: Rule, context: OptimizerContext): LogicalPlan {
  return new Runner(context).run(plan, [{ name: rule.name, rules: [rule] }]);
}
