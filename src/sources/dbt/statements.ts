// What dbt sends to Spark for a node, by its materialization.
import { quoteName } from '../../support/names.js';
import type { Span } from '../../support/source.js';
import type { Step } from '../../syntax/script.js';
import { createStaging, createTable, createView } from './creation.js';
import { incrementalWrites, strategyOf } from './incremental.js';
import { framed, type ModelCode } from './model-code.js';
import { isModel } from './project.js';
import { Snapshot } from './snapshot.js';
import { isSet } from './values.js';

/** How the assumption starts that an incremental model is planned as its first run. */
export const FULL_BUILD = 'This is a full build';

/** dbt-databricks has the last two, whose readers scan stored rows. */
const TABLES = ['table', 'materialized_view', 'streaming_table'];

export interface ModelRun {
  readonly steps: readonly Step[];
  readonly assumptions: readonly string[];
}

const step = (span: Span, quiet = false): Step => ({ kind: 'sql', span, quiet });
const only = (span: Span, ...assumptions: string[]): ModelRun => ({ steps: [step(span)], assumptions });

/** The statement that makes what the model's readers see. */
export function definitionOf(code: ModelCode, materialized: string): Span {
  if (materialized === 'view' || materialized === 'ephemeral') return createView(code);
  return materialized === 'snapshot' ? new Snapshot(code).creation() : createTable(code);
}

const unknownStrategy = (name: string | undefined): string =>
  `The strategy ${name} is the project's own, so the model is planned as its first run.`;

/** `columns` gives those of the model's table. It is asked only where the run writes into a table that exists. */
export function runOf(code: ModelCode, materialized: string | undefined, columns: () => readonly string[]): ModelRun {
  const { node, sql } = code;
  if (!isModel(node) || materialized === undefined || node.relation === undefined) return only(framed(code, '', sql));
  switch (materialized) {
    case 'view':
      return only(createView(code));
    case 'ephemeral':
      return only(framed(code, `create or replace temporary view ${quoteName(node.name)} as\n`, sql));
    case 'snapshot': {
      const snapshot = new Snapshot(code);
      const [staging, merge] = snapshot.update(columns()) ?? [];
      if (!staging || !merge) return only(snapshot.creation(), unknownStrategy(snapshot.strategy));
      return { steps: [step(staging, true), step(merge)], assumptions: [] };
    }
    case 'incremental': {
      if (isSet(code.config, 'full_refresh')) return only(createTable(code));
      if (code.isFullBuild)
        return only(
          createTable(code),
          `${FULL_BUILD} of ${node.name}: it was compiled with is_incremental() false, as in a schema that lacks its table.`,
        );
      const writes = incrementalWrites(code, columns());
      if (!writes) return only(createTable(code), unknownStrategy(strategyOf(code)));
      return {
        steps: [step(createStaging(code), true), ...writes.map((write) => step(framed(code, write)))],
        assumptions: [],
      };
    }
    default:
      if (TABLES.includes(materialized)) return only(createTable(code));
      return only(createTable(code), `The materialization ${materialized} is planned as a table.`);
  }
}
