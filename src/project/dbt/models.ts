// Plans a dbt model as dbt runs it.
import { DEFAULT_CATALOG } from '../../catalog/names.js';
import { placeAt } from '../../report/place.js';
import type { Result } from '../../report/result.js';
import type { Session } from '../../session/session.js';
import { functionsOf } from '../../sources/dbt/functions.js';
import { hookSteps } from '../../sources/dbt/hooks.js';
import type { DbtNode } from '../../sources/dbt/manifest.js';
import type { ModelEdits } from '../../sources/dbt/model-code.js';
import type { DbtProject } from '../../sources/dbt/project.js';
import { SNAPSHOT_CTES, SNAPSHOT_QUERY } from '../../sources/dbt/snapshot.js';
import { runOf } from '../../sources/dbt/statements.js';
import { textAt } from '../../sources/dbt/values.js';
import { ANSI } from '../../support/settings/general.js';
import type { Source } from '../../support/source.js';
import { listed, shellWord } from '../../support/text.js';
import type { Step } from '../../syntax/script.js';
import { Dag, type Ground } from './dag.js';

/** A model, snapshot, test or analysis. */
export interface Model {
  readonly project: DbtProject;
  readonly node: DbtNode;
  /** Gives the compiled SQL of any node of the project. */
  read(node: DbtNode): Source;
}

/** What dbt runs for a model, and the session in which it does. */
export interface PreparedModel {
  readonly session: Session;
  readonly steps: readonly Step[];
  /** The results of the steps, as the model's. */
  finish(results: Iterable<Result>): Iterable<Result>;
}

const NO_SIZE = 'No size for ';

function sizeNotes({ tables = [] }: Result): string[] {
  const names = tables
    .filter(({ bytes }) => bytes === undefined)
    .map(({ name }) => name.replace(`${DEFAULT_CATALOG}.`, ''));
  if (names.length === 0) return [];
  const cure = `Pass --size ${shellWord(`${names[0]}=SIZE`)}, or have dbt's catalog give it.`;
  return [`${NO_SIZE}${listed(names)}, and a table of unknown size is never broadcast. ${cure}`];
}

function staleNotes(files: readonly string[]): string[] {
  const names = listed([...new Set(files)]);
  return names ? [`The compiled SQL is stale: it is older than ${names}. Run \`dbt compile\`.`] : [];
}

/** Nobody can edit the CTEs that dbt writes around a snapshot's query. That the query itself runs again still matters. */
function withoutDbtsOwn(result: Result): Result {
  const { ctes, findings } = result;
  if (!ctes || !findings) return result;
  const remedy = 'dbt runs it once for each kind of change. Move its work into a model that is built as a table.';
  return {
    ...result,
    ctes: ctes.map(({ whatIf, ...cte }) => (whatIf && !SNAPSHOT_CTES.includes(cte.name) ? { ...cte, whatIf } : cte)),
    findings: findings.flatMap((finding) => {
      if (finding.cte === SNAPSHOT_QUERY) return { ...finding, remedy };
      return SNAPSHOT_CTES.includes(finding.cte ?? '') ? [] : finding;
    }),
  };
}

export class Models {
  private readonly dags = new Map<DbtProject, Dag>();

  constructor(private readonly ground: Ground) {}

  prepare({ project, node, read }: Model, edits?: ModelEdits): PreparedModel {
    const whole = this.dags.get(project) ?? new Dag(project, this.groundFor(project), read);
    this.dags.set(project, whole);
    const dag = edits ? whole.edited(edits) : whole;
    const [code, stage, materialized] = [dag.codeOf(node), dag.stageFor(node), dag.materialized(node)];
    const { session } = stage;
    // dbt drops a table that is to become a view, and the catalog lists every view as a table.
    if (materialized === 'view') session.catalog.metastore.relations.delete(dag.nameOf(node));
    const run = runOf(code, materialized, () => dag.installOwn(node, session));
    const hooks = (when: 'pre' | 'post'): Step[] => (materialized === 'ephemeral' ? [] : hookSteps(code, when));
    const before = hooks('pre');
    const isUnread = before.some(({ kind }) => kind === 'unread');
    const notes = [
      ...staleNotes([...code.staleFiles, ...stage.staleFiles]),
      ...run.assumptions,
      ...(isUnread ? ['The plan is made without a pre-hook that only dbt can render.'] : []),
      ...stage.assumptions,
    ];
    const labelled = (planned: Result): Result => {
      const result = node.type === 'snapshot' ? withoutDbtsOwn(planned) : planned;
      const sizes = sizeNotes(result);
      const others = result.assumptions?.filter(({ message }) => sizes.length === 0 || !message.startsWith(NO_SIZE));
      const assumptions = [...[...notes, ...sizes].map((message) => ({ message })), ...(others ?? [])];
      const { version, file, line, ...rest } = result;
      return { version, file, ...(line !== undefined && { line }), model: node.id, ...rest, assumptions };
    };
    return {
      session,
      steps: [...before, ...run.steps, ...hooks('post')],
      *finish(results) {
        for (const result of stage.error
          ? [{ version: 1 as const, ...placeAt(code.home), error: stage.error }]
          : results) {
          yield labelled(result);
          // dbt gives a model up at its first failure.
          if (result.error) return;
        }
      },
    };
  }

  /** A function whose CREATE fails is guessed where it is called. */
  private groundFor(project: DbtProject): Ground {
    const session = this.ground.session.guessingFork();
    // dbt-spark turns ANSI mode off in every session that it opens.
    const isDbtSpark = textAt(project.manifest.metadata, 'adapter_type') === 'spark';
    if (isDbtSpark && !session.conf.settings.has(ANSI)) session.conf.set(ANSI.key, false);
    session.load(functionsOf(project.manifest).map((span) => ({ kind: 'sql', span })));
    return { ...this.ground, session };
  }
}
