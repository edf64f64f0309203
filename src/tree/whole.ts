/**
 * A node with every optional field named. The commonest nodes are copied by a literal, which is five times as fast as a
 * spread, and `satisfies Whole<…>` keeps it from losing a field that is added later.
 */
export type Whole<N> = { readonly [K in keyof Required<N>]: N[K] };
