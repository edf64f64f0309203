// Scores one answer of this program against Spark's recorded answer.
import { renumbered, section, withoutIds } from './plan-text.js';

const JOIN_TYPE = /\b(Inner|Cross|(?:Left|Right|Full)Outer|LeftSemi|LeftAnti|LeftSingle|ExistenceJoin)\b/;
const COSTLY = /Scan|Exchange|Join|CartesianProduct|Subquery|UnionLoop/;

/** Each operator's indentation and name, with the table of a scan and the type of a join. */
function operators(plan) {
  const [tree] = plan.split('\n\n');
  return tree.split('\n').map((line) => {
    const [, indent, rest] = /^([ :+-]*)(?:\*(?:\(\d+\))? )?(.*)$/s.exec(line);
    const [name] = /^(?:File)?Scan \w+ [\w.]+|^\w*/.exec(rest);
    const joinType = name.endsWith('Join') && JOIN_TYPE.exec(rest)?.[1];
    return { indent, name: joinType ? `${name} ${joinType}` : name };
  });
}

/** What each level sees of a plan. */
const PLAN_LEVELS = {
  work: (plan) =>
    operators(plan)
      .map(({ name }) => name)
      .filter((name) => COSTLY.test(name))
      .sort()
      .join('\n'),
  tree: (plan) =>
    operators(plan)
      .map(({ indent, name }) => indent + name)
      .join('\n'),
  text: withoutIds,
  ids: renumbered,
};

export const LEVELS = ['answers', ...Object.keys(PLAN_LEVELS), 'ctes'];

function difference(wanted, got) {
  if (wanted === got) return null;
  const [theirs, ours] = [wanted.split('\n'), got.split('\n')];
  const line = theirs.findIndex((text, index) => text !== ours[index]);
  if (line < 0) return `extra line: ${ours[theirs.length].trim().slice(0, 120)}`;
  const [a, b] = [theirs[line], ours[line] ?? '(nothing)'];
  let column = 0;
  while (column < a.length && a[column] === b[column]) column++;
  const from = Math.max(0, column - 40);
  return `line ${line + 1}\n      spark: ${a.slice(from, from + 140)}\n      ours:  ${b.slice(from, from + 140)}`;
}

function failureOf(answer) {
  if (!answer) return 'no answer';
  return answer.error ? `${answer.error.condition}: ${answer.error.message}`.split('\n')[0] : null;
}

function judgeError(condition, answer) {
  const ours = answer?.error?.condition;
  // Spark's numbered legacy conditions name nothing, so any deliberate error matches them.
  const same = condition.startsWith('_LEGACY') ? ours && ours !== 'INTERNAL_ERROR' : ours === condition;
  return { answers: same ? null : `wanted ${condition}, got ${failureOf(answer) ?? 'a plan'}` };
}

function decisionsOf(ctes) {
  const used = ctes.filter((cte) => cte.references > 0);
  return used
    .map((cte) => `${cte.decision} ${cte.references} ${cte.name.toLowerCase()}`)
    .sort()
    .join('\n');
}

/**
 * Maps each level that applies to the case to null when it is met, or else to what is wrong.
 * @param {string} recorded
 * @param {object | undefined} answer one line of `cte-explain --format json`
 */
export function judge(recorded, answer) {
  const condition = /^ERROR (\S+)/.exec(recorded)?.[1];
  if (condition) return judgeError(condition, answer);
  const [wanted, got] = [recorded, answer?.explain ?? ''].map((text) => section(text, 'Physical Plan'));
  const verdict = { answers: failureOf(answer) ?? (got ? null : 'no physical plan') };
  // With several DISTINCT aggregates, Spark's own text differs from run to run.
  const levels = /\bgid#\d+ = 2\)/.test(wanted) ? ['work', 'tree'] : Object.keys(PLAN_LEVELS);
  for (const level of levels) {
    verdict[level] = verdict.answers ?? difference(PLAN_LEVELS[level](wanted), PLAN_LEVELS[level](got));
  }
  const decisions = section(recorded, 'InlineCTE').split('\n').sort().join('\n');
  if (decisions) verdict.ctes = verdict.answers ?? difference(decisions, decisionsOf(answer.ctes ?? []));
  return verdict;
}
