// What `dbt snapshot` runs: it joins the query with the table's current rows, once for each kind of change, and merges
// the changes in. The CTEs have dbt's names, so that a report can be read beside dbt's log.
import { quoteName } from '../../support/names.js';
import type { Span } from '../../support/source.js';
import { createStaging, createTable, stagingName } from './creation.js';
import { framed, type ModelCode } from './model-code.js';
import { isSet, textAt, textsAt } from './values.js';

const NOW = 'current_timestamp()';
const [OLD, NEW] = ['snapshotted_data', 'source_data'];

export const SNAPSHOT_QUERY = 'snapshot_query';
export const SNAPSHOT_CTES: readonly string[] = [
  SNAPSHOT_QUERY,
  OLD,
  'deletion_records',
  ...['insertions', 'updates', 'deletes'].flatMap((kind) => [kind, `${kind}_${NEW}`]),
];

const hashOf = (values: readonly string[]): string =>
  `md5(${values.map((value) => `coalesce(cast(${value} as string), '')`).join(" || '|' || ")})`;

export class Snapshot {
  private readonly keys: readonly string[];
  private readonly updatedAt: string;
  private readonly current: string | undefined;
  private readonly deletes: string;
  private readonly names: Readonly<Record<'id' | 'updated' | 'from' | 'to' | 'deleted', string>>;

  constructor(private readonly code: ModelCode) {
    const { config } = code;
    const named = (name: string): string => textAt(config?.optional('snapshot_meta_column_names'), name) ?? name;
    this.keys = textsAt(config, 'unique_key');
    this.updatedAt = textAt(config, 'updated_at') ?? NOW;
    this.current = textAt(config, 'dbt_valid_to_current');
    this.deletes =
      textAt(config, 'hard_deletes') ?? (isSet(config, 'invalidate_hard_deletes') ? 'invalidate' : 'ignore');
    this.names = {
      id: named('dbt_scd_id'),
      updated: named('dbt_updated_at'),
      from: named('dbt_valid_from'),
      to: named('dbt_valid_to'),
      deleted: named('dbt_is_deleted'),
    };
  }

  get strategy(): string | undefined {
    return textAt(this.code.config, 'strategy');
  }

  /** The first run. */
  creation(): Span {
    const { names, updatedAt } = this;
    const added = [this.id, `${updatedAt} as ${names.updated}`, `${updatedAt} as ${names.from}`, this.validTo];
    return createTable(this.code, `select *, ${[...added, ...this.flag("'False'")].join(', ')} from (`, ') sbq');
  }

  /** Any later run, given the table's columns. Undefined for a strategy of the user's own. */
  update(columns: readonly string[]): [staging: Span, merge: Span] | undefined {
    const { code, names, current } = this;
    if (this.strategy !== 'timestamp' && this.strategy !== 'check') return undefined;
    const meta = Object.values(names).map((name) => name.toLowerCase());
    const own = columns.filter((name) => !meta.includes(name.toLowerCase())).map(quoteName);
    const [target, source] = ['DBT_INTERNAL_DEST', 'DBT_INTERNAL_SOURCE'];
    const merge = `merge into ${code.node.relation} as ${target} using ${stagingName(code)} as ${source}
      on ${source}.${names.id} = ${target}.${names.id}
      when matched and (${current ? `${target}.${names.to} = ${current} or ` : ''}${target}.${names.to} is null)
        and ${source}.dbt_change_type in ('update', 'delete') then update set ${names.to} = ${source}.${names.to}
      when not matched and ${source}.dbt_change_type = 'insert' then insert *`;
    return [createStaging(code, 'with snapshot_query as (', `), ${this.changes(own)}`), framed(code, merge)];
  }

  private get id(): string {
    return `${hashOf([...this.keys, this.updatedAt])} as ${this.names.id}`;
  }

  private get validTo(): string {
    return `coalesce(nullif(${this.updatedAt}, ${this.updatedAt}), ${this.current ?? 'null'}) as ${this.names.to}`;
  }

  /** The column that marks a deleted row, where deletions are recorded as rows. */
  private flag(value: string): string[] {
    return this.deletes === 'new_record' ? [`${value} as ${this.names.deleted}`] : [];
  }

  private hasChanged(columns: readonly string[]): string {
    const { names, code } = this;
    const checked = textAt(code.config, 'check_cols') === 'all' ? columns : textsAt(code.config, 'check_cols');
    const differs = (name: string): string =>
      `${OLD}.${name} != ${NEW}.${name} or (${OLD}.${name} is null and not (${NEW}.${name} is null)
        or not (${OLD}.${name} is null) and ${NEW}.${name} is null)`;
    const changed =
      this.strategy === 'timestamp'
        ? `${OLD}.${names.from} < ${NEW}.${this.updatedAt}`
        : checked.map(differs).join(' or ');
    return `(${changed || 'true'})${this.deletes === 'new_record' ? ` or ${OLD}.${names.deleted} = 'True'` : ''}`;
  }

  private changes(columns: readonly string[]): string {
    const { code, names, updatedAt, current, deletes } = this;
    const isList = Array.isArray(code.config?.optional('unique_key')?.value);
    const keys = this.keys.map((_, index) => `dbt_unique_key${isList ? `_${index + 1}` : ''}`);
    const keyed = ['*', ...this.keys.map((key, index) => `${key} as ${keys[index]}`)].join(', ');
    const on = `on ${keys.map((key) => `${OLD}.${key} = ${NEW}.${key}`).join(' and ')}`;
    const stamps = (value: string, ...which: string[]): string => which.map((name) => `${value} as ${name}`).join(', ');
    const changed = this.hasChanged(columns);
    const kept = [`${OLD}.${names.id}`, ...this.flag(`${OLD}.${names.deleted}`)].join(', ');
    const isOpen = `${OLD}.${names.to} ${current ? `= ${current}` : 'is null'}`;
    const gone = `from ${OLD} left join deletes_source_data as ${NEW} ${on} where ${NEW}.${keys[0]} is null
      ${deletes === 'new_record' ? `and not (${OLD}.${names.deleted} = 'True' and ${isOpen})` : ''}`;
    const inputs = {
      [OLD]: `select ${keyed} from ${code.node.relation} where ${current ? `${names.to} = ${current} or ` : ''}${names.to} is null`,
      insertions_source_data: `select ${keyed}, ${stamps(updatedAt, names.updated, names.from)}, ${this.validTo}, ${this.id} from snapshot_query`,
      updates_source_data: `select ${keyed}, ${stamps(updatedAt, names.updated, names.from, names.to)} from snapshot_query`,
      ...(deletes !== 'ignore' && { deletes_source_data: `select ${keyed} from snapshot_query` }),
    };
    const kinds = {
      insertions: `select 'insert' as dbt_change_type, ${[`${NEW}.*`, ...this.flag("'False'")].join(', ')}
        from insertions_source_data as ${NEW} left join ${OLD} ${on}
        where ${OLD}.${keys[0]} is null or (${OLD}.${keys[0]} is not null and (${changed}))`,
      updates: `select 'update' as dbt_change_type, ${NEW}.*, ${kept}
        from updates_source_data as ${NEW} join ${OLD} ${on} where ${changed}`,
      ...(deletes !== 'ignore' && {
        deletes: `select 'delete' as dbt_change_type, ${NEW}.*, ${stamps(NOW, names.from, names.updated, names.to)}, ${kept} ${gone}`,
      }),
      ...(deletes === 'new_record' && {
        deletion_records: `select 'insert' as dbt_change_type, ${[...columns, ...keys].map((name) => `${OLD}.${name}`).join(', ')},
          ${stamps(NOW, names.from, names.updated)}, ${OLD}.${names.to}, ${hashOf([names.id, NOW])} as ${names.id},
          ${this.flag("'True'")} ${gone}`,
      }),
    };
    const ctes = Object.entries({ ...inputs, ...kinds }).map(([name, query]) => `${name} as (${query})`);
    const all = Object.keys(kinds).map((name) => `select * from ${name}`);
    return `${ctes.join(',\n')}\n${all.join(' union all ')}`;
  }
}
