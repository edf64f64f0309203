import { ascending } from '../../ir/build.js';
import { sameExpressions } from '../../ir/canonical.js';
import type { Expression, SortOrder } from '../../ir/expression.js';
import { ExpressionSet } from '../../ir/expression-set.js';
import { zip } from '../../support/collections.js';
import type { Context } from '../../support/context.js';
import { ALL_KEYS_FOR_DISTRIBUTION } from '../../support/settings/physical.js';
import type { Settings } from '../../support/settings/setting.js';
import { equals } from '../../tree/equality.js';
import { hashedMode } from '../broadcast.js';
import {
  type BuildSide,
  buildChild,
  type MergingSessionsExec,
  type PhysicalPlan,
  type UpdatingSessionsExec,
} from '../operator.js';
import { type BroadcastMode, type Distribution, membersOf, type SimplePartitioning } from '../partitioning.js';
import { operatorOutput } from './output.js';
import { outputPartitioning } from './output-partitioning.js';

const UNSPECIFIED: Distribution = { kind: 'unspecified' };

const clustered = (keys: readonly Expression[]): Distribution =>
  keys.length > 0 ? { kind: 'clustered', keys } : { kind: 'allTuples' };

function broadcasting(side: BuildSide, mode: BroadcastMode): Distribution[] {
  const built: Distribution = { kind: 'broadcast', mode };
  return side === 'BuildLeft' ? [built, UNSPECIFIED] : [UNSPECIFIED, built];
}

const sessionKeys = ({ grouping, session }: MergingSessionsExec | UpdatingSessionsExec): Expression[] =>
  grouping.filter((key) => key.id !== session.id);

/** What an operator asks of each child's layout. The list is empty if it asks nothing. */
export function requiredDistributions(plan: PhysicalPlan, context: Context): readonly Distribution[] {
  switch (plan.kind) {
    case 'SortExec':
      return plan.global ? [{ kind: 'ordered', order: plan.order }] : [];
    case 'HashAggregateExec':
    case 'ObjectHashAggregateExec':
    case 'SortAggregateExec':
    case 'MergingSessionsExec':
      return plan.clusterBy ? [clustered(plan.clusterBy)] : [];
    case 'UpdatingSessionsExec':
      return [clustered(sessionKeys(plan))];
    case 'WindowExec':
      return [clustered(plan.partition)];
    case 'WindowGroupLimitExec':
      return plan.mode === 'Final' ? [clustered(plan.partition)] : [];
    case 'GlobalLimitExec':
      return [{ kind: 'allTuples' }];
    case 'SortMergeJoinExec':
    case 'ShuffledHashJoinExec':
      return [clustered(plan.leftKeys), clustered(plan.rightKeys)];
    case 'BroadcastHashJoinExec': {
      const keys = plan.buildSide === 'BuildLeft' ? plan.leftKeys : plan.rightKeys;
      return broadcasting(plan.buildSide, hashedMode(keys, operatorOutput(buildChild(plan)), plan.nullAware, context));
    }
    case 'BroadcastNestedLoopJoinExec':
      return broadcasting(plan.buildSide, { kind: 'identity' });
    case 'CustomExec':
      return plan.distributions ?? [];
    default:
      return [];
  }
}

/** The order in which an operator needs each child's rows. The list is empty if any will do. */
export function requiredOrderings(plan: PhysicalPlan): readonly (readonly SortOrder[])[] {
  switch (plan.kind) {
    case 'SortAggregateExec':
      return [plan.grouping.map(ascending)];
    case 'MergingSessionsExec':
    case 'UpdatingSessionsExec':
      return [[...sessionKeys(plan), plan.session].map(ascending)];
    case 'WindowExec':
    case 'WindowGroupLimitExec':
      return [[...plan.partition.map(ascending), ...plan.order]];
    case 'SortMergeJoinExec':
      return [plan.leftKeys.map(ascending), plan.rightKeys.map(ascending)];
    case 'CustomExec':
      return plan.orderings ?? [];
    default:
      return [];
  }
}

export function satisfies(layout: SimplePartitioning, required: Distribution, settings: Settings): boolean {
  switch (required.kind) {
    case 'unspecified':
      return true;
    case 'broadcast':
      return false;
    case 'allTuples':
      return layout.count === 1;
    case 'ordered':
      // Spark compares these keys as they are spelled, so that even a table alias makes it shuffle again.
      if (layout.kind === 'range') return zip(layout.order, required.order).every(([a, b]) => equals(a, b));
      return layout.kind === 'single';
    case 'clustered': {
      if (layout.kind !== 'hash' && layout.kind !== 'range') return layout.kind === 'single';
      const keys = layout.kind === 'hash' ? layout.keys : layout.order.map((order) => order.child);
      if (settings.get(ALL_KEYS_FOR_DISTRIBUTION)) return sameExpressions(keys, required.keys);
      const allowed = ExpressionSet.from(required.keys);
      return keys.every((key) => allowed.has(key));
    }
  }
}

export function isDistributedAs(plan: PhysicalPlan, required: Distribution, settings: Settings): boolean {
  if (required.kind === 'unspecified') return true;
  if (required.kind === 'broadcast') return plan.kind === 'BroadcastExchangeExec';
  return membersOf(outputPartitioning(plan, settings)).some((member) => satisfies(member, required, settings));
}
