// Functions whose arguments and result share a type, so that evidence flows through them in both directions. What the
// others want is found by trying them (typing.ts).
import { at } from '../support/collections.js';
import { BOOLEAN, DOUBLE, INT } from '../types/data-type.js';
import { Term, Weight } from './term.js';

/**
 * Parameters, then the result. A letter is a type, `[a]` an array, `{ab}` a map, `_` anything, `?` a boolean, `#` an
 * integer and `n` a number. `z` is an accumulator, which keeps the type of its start. `a,b>c` is a lambda. The last parameter repeats.
 */
const SIGNATURES: Readonly<Record<string, string>> = {
  'a a': 'coalesce ifnull nvl nullif greatest least',
  'a _ a': 'min max first first_value last last_value any_value mode nth_value max_by min_by',
  'a _ a a': 'lag lead',
  '? a a': 'if iff',
  '_ a a': 'nvl2',
  'n _ n': 'sum abs round bround try_sum negative positive zeroifnull nullifzero',
  'a a a ?': 'between',
  'a [a]': 'array collect_list collect_set array_agg',
  '[a] [a]': 'array_union array_intersect array_except array_distinct array_compact',
  '[a] _ [a]': 'sort_array slice shuffle',
  '[a] a [a]': 'array_append array_prepend array_remove',
  '[a] a ?': 'array_contains',
  '[a] [a] ?': 'arrays_overlap',
  '[a] a _': 'array_position',
  '[a] _ a': 'array_min array_max get',
  '[[a]] [a]': 'flatten',
  '[a] a,#>b [b]': 'transform',
  '[a] a,#>? [a]': 'filter',
  '[a] a>? ?': 'exists forall',
  '[a] a,a># [a]': 'array_sort',
  '[a] z z,a>z z>c _': 'aggregate reduce',
  '[a] [b] a,b>c [c]': 'zip_with',
  '{ab} [a]': 'map_keys',
  '{ab} [b]': 'map_values',
  '{ab} {ab}': 'map_concat',
  '{ab} a ?': 'map_contains_key',
  '[a] [b] {ab}': 'map_from_arrays',
  '{ab} a,b>? {ab}': 'map_filter',
  '{ab} a,b>c {cb}': 'transform_keys',
  '{ab} a,b>c {ac}': 'transform_values',
  '{ab} {ac} a,b,c>d {ad}': 'map_zip_with',
};

let byName: Map<string, readonly string[]> | undefined;

/** The types of one call. */
export class Signature {
  private readonly letters = new Map<string, Term>();

  private constructor(private readonly patterns: readonly string[]) {}

  static of(name: string): Signature | undefined {
    byName ??= new Map(
      Object.entries(SIGNATURES).flatMap(([text, names]) =>
        names.split(' ').map((each) => [each, text.split(' ')] as const),
      ),
    );
    const patterns = byName.get(name);
    return patterns && new Signature(patterns);
  }

  /** What the argument at `index` is, or gives if it is a lambda, and that lambda's parameters. */
  parameter(index: number): { readonly value: Term; readonly inputs: readonly Term[] } {
    const [value = '_', inputs] = at(this.patterns, Math.min(index, this.patterns.length - 2))
      .split('>')
      .reverse();
    return { value: this.term(value), inputs: inputs?.split(',').map((pattern) => this.term(pattern)) ?? [] };
  }

  result(): Term {
    this.letters.get('z')?.pin();
    return this.term(at(this.patterns, -1));
  }

  private term(pattern: string): Term {
    if (pattern === '?') return Term.of(BOOLEAN, Weight.required);
    if (pattern === '#') return Term.of(INT);
    const term = this.letters.get(pattern) ?? new Term();
    if (pattern !== '_') this.letters.set(pattern, term);
    if (pattern === 'n') term.hint(DOUBLE, Weight.family);
    if (pattern.startsWith('[')) term.element().merge(this.term(pattern.slice(1, -1)));
    if (pattern.startsWith('{')) {
      term.key().merge(this.term(pattern.charAt(1)));
      term.value().merge(this.term(pattern.charAt(2)));
    }
    return term;
  }
}
