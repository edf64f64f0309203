function subsets<T>(groups: readonly (readonly T[])[]): T[][] {
  const [first, ...others] = groups;
  if (!first) return [[]];
  const rest = subsets(others);
  return [...rest.map((set) => [...first, ...set]), ...rest];
}

/** The sets that a ROLLUP or CUBE of `groups` stands for, in Spark's order. */
export function setsOf<T>(kind: 'Rollup' | 'Cube', groups: readonly (readonly T[])[]): T[][] {
  if (kind === 'Cube') return subsets(groups);
  return [...groups.map((_, dropped) => groups.slice(0, groups.length - dropped).flat()), []];
}
