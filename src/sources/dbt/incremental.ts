// The write with which each incremental strategy adds a run's rows, in dbt-spark and in dbt-databricks.
import { quoteName } from '../../support/names.js';
import { clause, stagingName } from './creation.js';
import type { ModelCode } from './model-code.js';
import { isSet, textAt, textsAt } from './values.js';

export function strategyOf({ config, project }: ModelCode): string {
  return textAt(config, 'incremental_strategy') ?? (project.manifest.isDatabricks ? 'merge' : 'append');
}

function predicatesOf({ config }: ModelCode): string[] {
  const stated = textsAt(config, 'predicates');
  return stated.length > 0 ? stated : textsAt(config, 'incremental_predicates');
}

function updatedColumns({ config }: ModelCode, columns: readonly string[]): string[] {
  const excluded = textsAt(config, 'merge_exclude_columns').map((name) => name.toLowerCase());
  if (excluded.length === 0) return textsAt(config, 'merge_update_columns');
  return columns.filter((name) => !excluded.includes(name.toLowerCase())).map(quoteName);
}

function merge(code: ModelCode, columns: readonly string[]): string {
  const { isDatabricks } = code.project.manifest;
  const options = isDatabricks ? code.config : undefined;
  const target = textAt(options, 'target_alias') ?? 'DBT_INTERNAL_DEST';
  const source = textAt(options, 'source_alias') ?? 'DBT_INTERNAL_SOURCE';
  const keys = textsAt(code.config, 'unique_key').map(
    (key) => `${source}.${key} ${isDatabricks ? '<=>' : '='} ${target}.${key}`,
  );
  const updates = updatedColumns(code, columns).map((name) => `${name} = ${source}.${name}`);
  const when = (words: string, step: string, action: string | undefined): string => {
    const condition = clause('and', textsAt(options, `${step}_condition`));
    return action && !isSet(options, `skip_${step}_step`) ? `\nwhen ${words}${condition} then ${action}` : '';
  };
  const leftOver = textAt(options, 'not_matched_by_source_action')?.match(/^\s*(?:delete\s*|update.*)$/is)?.[0];
  return [
    `merge ${isSet(options, 'merge_with_schema_evolution') ? 'with schema evolution ' : ''}`,
    `into ${code.node.relation} as ${target} using ${stagingName(code)} as ${source}`,
    `\non ${[...predicatesOf(code), ...(keys.length > 0 ? keys : ['false'])].join(' and ')}`,
    when('matched', 'matched', `update set ${updates.join(', ') || '*'}`),
    when('not matched', 'not_matched', 'insert *'),
    when('not matched by source', 'not_matched_by_source', leftOver),
  ].join('');
}

/** As dbt-databricks does it before Databricks Runtime 17.1, in statements that Spark has too. */
function deleteThenInsert(code: ModelCode, insert: string): string[] {
  const [{ relation }, staging, keys] = [code.node, stagingName(code), textsAt(code.config, 'unique_key')];
  const matches = keys.map((key) => `${relation}.${key} <=> ${staging}.${key}`).join(' and ');
  const isNew =
    keys.length === 1
      ? `${relation}.${keys[0]} in (select ${keys[0]} from ${staging})`
      : `exists (select 1 from ${staging} where ${matches})`;
  const where = (conditions: readonly string[]): string =>
    conditions.length > 0 ? ` where ${conditions.join(' and ')}` : '';
  return [`delete from ${relation}${where([isNew, ...predicatesOf(code)])}`, insert + where(predicatesOf(code))];
}

/** The statements that follow the staging view. `columns` are the table's. Undefined for a strategy of the user's own. */
export function incrementalWrites(code: ModelCode, columns: readonly string[]): string[] | undefined {
  const { relation } = code.node;
  const rows = `select ${columns.map(quoteName).join(', ') || '*'} from ${stagingName(code)}`;
  const append = `insert into ${relation} ${rows}`;
  const partitions = textsAt(code.config, 'partition_by');
  const overwrite = (): string[] => [
    ...(partitions.length > 0 ? ['set spark.sql.sources.partitionOverwriteMode = DYNAMIC'] : []),
    `insert overwrite ${relation}${textAt(code.config, 'file_format') === 'iceberg' ? '' : clause('partition', partitions)} ${rows}`,
  ];
  const replace = (conditions: readonly string[]): string[] => [
    conditions.length > 0 ? `insert into ${relation} replace where ${conditions.join(' and ')} ${rows}` : append,
  ];
  switch (strategyOf(code)) {
    case 'append':
      return [append];
    case 'insert_overwrite':
      return overwrite();
    case 'merge':
      return [merge(code, columns)];
    case 'replace_where':
      return replace(predicatesOf(code));
    case 'delete+insert':
      return deleteThenInsert(code, append);
    case 'microbatch': {
      if (!code.project.manifest.isDatabricks) return overwrite();
      // Each batch has bounds of its own, and any give the same plan.
      const time = `cast(${textAt(code.config, 'event_time')} as timestamp)`;
      return replace([...predicatesOf(code), `${time} >= '2030-01-01'`, `${time} < '2030-01-02'`]);
    }
    default:
      return undefined;
  }
}
