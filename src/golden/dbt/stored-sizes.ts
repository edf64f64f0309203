// A pull request's fresh schema has no tables, so its catalog has no sizes for them, and joins would lose their
// broadcasts. A golden file keeps those sizes, and a model that differs is planned again with them.
import { Project } from '../../project/project.js';
import type { ProjectSpec } from '../../project/spec.js';
import type { DbtModels } from '../../sources/dbt/compiled-files.js';
import { listed } from '../../support/text.js';
import { compare } from '../compare.js';
import type { Counts } from '../format.js';
import type { Judge } from '../judge.js';
import { type PlannedFile, planFiles } from '../planned-file.js';

const IS_BUILT = /^(model|seed|snapshot)\./;

/** By relation. Undefined where the golden file has no size either. */
type Wanted = Map<string, number | undefined>;

/** Those of the tables that dbt builds. */
export function builtSizes({ statements }: PlannedFile): Counts {
  return new Map(statements.flatMap(({ sizes }) => [...sizes].filter(([id]) => IS_BUILT.test(id))));
}

function wantedBy(planned: PlannedFile, dbt: DbtModels, judge: Judge): Wanted | undefined {
  const [known, nodes] = [builtSizes(planned), dbt.at(planned.file)?.project?.manifest.nodes];
  const scanned = planned.statements.flatMap(({ scans }) => [...scans.keys()]);
  const unsized = scanned.filter((id) => IS_BUILT.test(id) && !known.has(id));
  const stored = unsized.length > 0 ? judge.readableFor(planned.file) : undefined;
  if (!stored || !unsized.some((id) => stored.sizes?.has(id)) || compare(stored, planned.statements).matches)
    return undefined;
  return new Map(unsized.map((id) => [nodes?.get(id)?.relation ?? id, stored.sizes?.get(id)]));
}

export async function withStoredSizes(
  files: readonly PlannedFile[],
  spec: ProjectSpec,
  dbt: DbtModels,
  judge: Judge,
  progress: (text: string) => void,
): Promise<PlannedFile[]> {
  // Golden files of different ages may disagree on a size. Those that do not are planned together.
  const batches: { sizes: Wanted; files: Map<string, Wanted> }[] = [];
  for (const planned of files) {
    const wanted = wantedBy(planned, dbt, judge);
    if (!wanted) continue;
    const fitting = batches.find(({ sizes }) =>
      [...wanted].every(([table, n]) => !sizes.has(table) || sizes.get(table) === n),
    );
    const batch = fitting ?? { sizes: new Map(), files: new Map() };
    if (!fitting) batches.push(batch);
    for (const [table, bytes] of wanted) batch.sizes.set(table, bytes);
    batch.files.set(planned.file, wanted);
  }
  const replanned = new Map<string, PlannedFile>();
  for (const batch of batches) {
    const sizes = [...batch.sizes].flatMap(([table, bytes]) =>
      bytes === undefined ? [] : [[table, BigInt(bytes)] as const],
    );
    const paths = [...batch.files.keys()];
    const project = await Project.open({ ...spec, paths, also: [], select: [], sizes: [...sizes, ...spec.sizes] });
    for (const planned of await planFiles(project, dbt, {}, progress)) {
      const tables = sizes.map(([table]) => table).filter((table) => batch.files.get(planned.file)?.has(table));
      const note = `No size is known for ${listed(tables)}, so that of the golden file is taken.`;
      replanned.set(planned.file, { ...planned, assumptions: [note, ...planned.assumptions] });
    }
  }
  return files.map((planned) => replanned.get(planned.file) ?? planned);
}
