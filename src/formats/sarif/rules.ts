import type { ReportingDescriptor, Result } from 'sarif';
import { FINDING_CHECKS } from '../../report/findings.js';
import { GRAVITY } from '../../report/ranking.js';
import type { FindingRule } from '../../report/result.js';

export type Level = Exclude<Result.level, 'none'>;

export function levelOf(rule: FindingRule): Level {
  return GRAVITY[rule] > 1 ? 'error' : GRAVITY[rule] === 1 ? 'warning' : 'note';
}

const ACCEPT = 'If the change is meant, run cte-explain check --update and commit the golden files.';

/** Those that are no finding. */
const OTHER_RULES = {
  'cannot-plan': [
    'The statement cannot be planned.',
    'The message names the cause, and the option that cures it if one does.',
  ],
  'more-work': ['The plan does more work than that of its golden file.', ACCEPT],
  'plan-differs': ['The plan differs from that of its golden file, and shows no more work.', ACCEPT],
  'golden-missing': ['The file has no golden file yet.', ACCEPT],
  'golden-obsolete': ['The golden file belongs to no query.', ACCEPT],
} as const;

export type RuleId = FindingRule | keyof typeof OTHER_RULES;

function descriptor(id: string, doc: string, help: string, level: Level, tag: string): ReportingDescriptor {
  const text = doc.replaceAll('`', '');
  return {
    id,
    name: id,
    shortDescription: { text },
    fullDescription: { text },
    help: { text: `${text} ${help}` },
    defaultConfiguration: { level },
    properties: { tags: [tag], 'problem.severity': level === 'note' ? 'recommendation' : level },
  };
}

export const RULES: readonly ReportingDescriptor[] = [
  ...FINDING_CHECKS.map(({ name, doc }) => {
    const help = `For its causes and its fix, run cte-explain --only report on the file. To accept it, write "-- cte-explain: ignore ${name}" above it.`;
    return descriptor(
      name,
      doc,
      help,
      levelOf(name),
      GRAVITY[name] === 1 ? 'performance' : GRAVITY[name] > 1 ? 'correctness' : 'maintainability',
    );
  }),
  ...Object.entries(OTHER_RULES).map(([id, [doc, help]]) => descriptor(id, doc, help, 'error', 'plan')),
];
