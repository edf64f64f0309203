// What `check` keeps of a file once it is planned. Whole results would not fit in memory for a large project.
import type { Project, ProjectFile } from '../project/project.js';
import { placeOf } from '../report/place.js';
import type { ErrorResult, Finding } from '../report/result.js';
import type { ExplainOptions } from '../session/environment.js';
import type { DbtModels } from '../sources/dbt/compiled-files.js';
import { isModel } from '../sources/dbt/project.js';
import { FULL_BUILD } from '../sources/dbt/statements.js';
import { snapshotById } from './dbt/identities.js';
import type { Build } from './format.js';
import { type Snapshot, snapshotOf } from './snapshot.js';

export interface PlannedFile extends Build {
  readonly file: string;
  readonly statements: readonly Snapshot[];
  /** The tables that it scans, by their names in Spark. */
  readonly tables: readonly string[];
  readonly errors: readonly ErrorResult[];
  readonly findings: readonly Finding[];
  readonly assumptions: readonly string[];
  readonly skipped: ProjectFile['skipped'];
}

async function plannedFile({ name, results, skipped }: ProjectFile, dbt: DbtModels): Promise<PlannedFile> {
  const [statements, errors, findings]: [Snapshot[], ErrorResult[], Finding[]] = [[], [], []];
  const assumptions = new Set<string>();
  for await (const result of results) {
    // An outcome is of the whole file, so each part says in which cell it stands.
    const inCell = <T extends ErrorResult | Finding>(part: T): T => {
      const { cell } = placeOf(part, result);
      return cell === undefined ? part : { ...part, cell };
    };
    if (result.error) errors.push(inCell(result.error));
    else statements.push(snapshotOf(result));
    for (const finding of result.findings ?? []) findings.push(inCell(finding));
    for (const { message } of result.assumptions ?? []) assumptions.add(message);
  }
  const { project, node } = dbt.at(name) ?? {};
  return {
    file: name,
    materialized: node && isModel(node) ? node.materialized : undefined,
    isFullBuild: [...assumptions].some((message) => message.startsWith(FULL_BUILD)),
    statements: statements.map((statement) => snapshotById(statement, project?.manifest)),
    tables: statements.flatMap(({ scans }) => [...scans.keys()]),
    errors,
    findings,
    assumptions: [...assumptions],
    skipped,
  };
}

export async function planFiles(
  project: Project,
  dbt: DbtModels,
  options: ExplainOptions,
  progress: (text: string) => void,
  isWanted: (file: string) => boolean = () => true,
): Promise<PlannedFile[]> {
  const files: PlannedFile[] = [];
  for await (const file of project.explain({ ...options, stable: true, whatIf: false }, progress)) {
    if (isWanted(file.name)) files.push(await plannedFile(file, dbt));
  }
  return files;
}
