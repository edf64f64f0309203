// What the plans of a run rest on, in a few lines however many files there are.
import type { CheckRun, Outcome } from '../golden/outcome.js';
import { counted, oneLine } from '../support/text.js';
import { skippedLines } from './summary-text.js';

const MOST_KINDS = 6;
const MOST_REASONS = 3;

interface Kind {
  readonly words: ReadonlySet<string>;
  /** How many files have each message. */
  readonly messages: Map<string, number>;
  readonly files: Set<string>;
}

/** Messages of one kind differ in names, and most of their plain words are the same. */
function isOfKind(words: ReadonlySet<string>, kind: Kind): boolean {
  const shared = [...words].filter((word) => kind.words.has(word)).length;
  return shared >= 0.6 * Math.min(words.size, kind.words.size) && shared > 2;
}

function kindsOf(uses: readonly { file: string; message: string }[]): Kind[] {
  const kinds: Kind[] = [];
  const known = new Map<string, Kind>();
  for (const { file, message } of uses) {
    const words = new Set(message.split(/[.,:;]?(?: |$)/).filter((word) => /^[A-Za-z-]+$/.test(word)));
    const kind = known.get(message) ??
      kinds.find((other) => isOfKind(words, other)) ?? { words, messages: new Map(), files: new Set() };
    if (kind.files.size === 0) kinds.push(kind);
    known.set(message, kind);
    kind.messages.set(message, (kind.messages.get(message) ?? 0) + 1);
    kind.files.add(file);
  }
  return kinds.sort((a, b) => b.files.size - a.files.size);
}

function kindLines({ messages, files }: Kind): string[] {
  const commonest = [...messages].sort(([, a], [, b]) => b - a).map(([message]) => message);
  if (commonest.length === 1) return commonest;
  return [`${commonest[0]} (And ${commonest.length - 1} more like it, in ${counted(files.size, 'file')}.)`];
}

interface Run extends Pick<CheckRun, 'assumptions' | 'skipped'> {
  readonly outcomes: readonly Pick<Outcome, 'file' | 'assumptions'>[];
}

export function assumptionLines({ outcomes, assumptions, skipped }: Run): string[] {
  const uses = outcomes.flatMap(({ file, assumptions = [] }) => assumptions.map(({ message }) => ({ file, message })));
  const kinds = kindsOf(uses.filter(({ message }) => !assumptions.includes(message)));
  const rest = kinds.length - MOST_KINDS;
  const lines = [
    ...assumptions,
    ...kinds.slice(0, MOST_KINDS).flatMap(kindLines),
    ...(rest > 0 ? [`And ${counted(rest, 'other kind')}. --format json lists them all.`] : []),
  ];
  const reasons = skippedLines(skipped, 2);
  const more =
    reasons.length > MOST_REASONS ? [`and more, for ${counted(reasons.length - MOST_REASONS, 'other reason')}`] : [];
  return [
    ...lines.map((line) => `assumption: ${oneLine(line)}`),
    ...[...reasons.slice(0, MOST_REASONS), ...more].map((line) => `skipped: ${line}`),
  ];
}
