// A golden file names the tables of a dbt project by dbt's ids, so that it holds in whatever schema they are built.
import { DEFAULT_CATALOG, DEFAULT_DATABASE } from '../../catalog/names.js';
import type { Manifest } from '../../sources/dbt/manifest.js';
import { compareText } from '../../support/collections.js';
import { memoize } from '../../tree/memo.js';
import type { Counts, Facts } from '../format.js';
import { IN_RECURSION, type Snapshot } from '../snapshot.js';

const QUALIFIED = /(?<![\p{L}\p{N}_.`-])(?:`[^`\n]+`|[\p{L}\p{N}_-]+)(?:\.(?:`[^`\n]+`|[\p{L}\p{N}_-]+)){1,2}/gu;

function keyOf(name: string): string {
  const plain = name.replaceAll('`', '').toLowerCase();
  return plain.startsWith(`${DEFAULT_CATALOG}.`) ? plain.slice(DEFAULT_CATALOG.length + 1) : plain;
}

/** Where a source names the table of a seed or a model, that id wins: those of sources sort after them. */
const idsIn = memoize((manifest: Manifest): ReadonlyMap<string, string> => {
  const nodes = [...manifest.nodes.values()].filter(({ type }) => /^(model|seed|snapshot|source)$/.test(type));
  return new Map(
    nodes
      .sort((a, b) => compareText(b.id, a.id))
      .flatMap(({ relation, id }) => (relation ? [[keyOf(relation), id]] : [])),
  );
});

function renamed(counts: Counts, ids: ReadonlyMap<string, string>): Counts {
  return new Map(
    Array.from(counts, ([label, count]) => {
      const table = label.replace(IN_RECURSION, '');
      const id = ids.get(keyOf(table.includes('.') ? table : `${DEFAULT_DATABASE}.${table}`));
      return [id === undefined ? label : id + label.slice(table.length), count];
    }),
  );
}

export function factsById<F extends Facts>(facts: F, manifest: Manifest | undefined): F {
  if (!manifest) return facts;
  const ids = idsIn(manifest);
  const inText = (text: string): string => text.replace(QUALIFIED, (name) => ids.get(keyOf(name)) ?? name);
  return { ...facts, findings: facts.findings.map(inText), scans: renamed(facts.scans, ids), plan: inText(facts.plan) };
}

export function snapshotById(snapshot: Snapshot, manifest: Manifest | undefined): Snapshot {
  return manifest ? { ...factsById(snapshot, manifest), sizes: renamed(snapshot.sizes, idsIn(manifest)) } : snapshot;
}
