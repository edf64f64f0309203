// Where Java ends sentences and words. Intl.Segmenter follows other rules: it splits `now-ish`, for one.

import type { Value } from '../../types/value.js';
import { EvaluationLimit, guardSize } from '../core/budget.js';
import type { CallValues } from '../table/call-values.js';

// Each pattern is made on use, since Unicode's classes are slow to build.
const sentenceEnd = (): RegExp =>
  /[?!][.?!"')\]}]*\s*|\.[."')\]}]*(?:\s+(?=\p{Lu})|\s{2,}(?=\p{L})|\s+(?=["'(]\p{L}))/gu;

const LETTERS = String.raw`\p{L}+(?:[-_'".]\p{L}+)*`;
const NUMBER = String.raw`\d+(?:[,'".]\d+)*`;
/** Letters and numbers may alternate. With a sign before it, as in `$5`, the whole is no word. */
const WORD = `(?:[$#.](?=\\d))?(?=[\\p{L}\\d])(?:${LETTERS})?(?:${NUMBER}${LETTERS})*(?:${NUMBER}[%&]?)?`;

const knownText = (): RegExp => /^[\t\n -~\p{Script=Latin}\p{Script=Greek}\p{Script=Cyrillic}]*$/u;

/** After a full stop, Java weighs signs in ways that are not modelled. */
const oddStop = (): RegExp => /\.(?![."')\]}]*(?:\s*$|\s+(?:\d|["'(]?\p{L}))|\.*[\p{L}\d]|,\s?[\p{L}\d])/u;

export function sentences(a: CallValues): Value {
  if (a.value(0) === null) return null;
  const text = a.text(0);
  // The patterns take quadratic time on a run of full stops.
  guardSize(text.length * 100);
  if (!knownText().test(text)) throw new EvaluationLimit('it splits text of another script into words');
  if (oddStop().test(text)) throw new EvaluationLimit('it is unclear where a sentence ends');
  const ends = Array.from(text.matchAll(sentenceEnd()), (match) => match.index + match[0].length);
  return [0, ...ends]
    .filter((start) => start < text.length)
    .map((start, index) => text.slice(start, ends[index]).match(new RegExp(WORD, 'gu')) ?? [])
    .map((words) => words.filter((word) => !/^[$#.]/.test(word)));
}
