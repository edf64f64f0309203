import { distance } from 'fastest-levenshtein';

/** The candidates close enough to `word` to be what was meant, nearest first. */
export function nearNames(word: string, candidates: Iterable<string>, most = 3): string[] {
  const wanted = word.toLowerCase();
  // Swapping two letters counts as two edits, yet any short word is two edits from many others.
  const reach = wanted.length < 4 ? Math.floor(wanted.length / 2) : Math.min(3, Math.floor(wanted.length / 3) + 1);
  return [...new Set(candidates)]
    .map((name) => ({ name, gap: distance(wanted, name.toLowerCase()) }))
    .filter(({ gap }) => gap <= reach)
    .sort((a, b) => a.gap - b.gap)
    .slice(0, most)
    .map(({ name }) => name);
}

/** A sentence to append to a message, with its leading space, or nothing. */
export function didYouMean(word: string, candidates: Iterable<string>): string {
  const near = nearNames(word, candidates);
  return near.length > 0 ? ` Did you mean ${near.map((name) => `\`${name}\``).join(' or ')}?` : '';
}
