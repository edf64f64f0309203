// The statements that create a model's table or view.
import type { Json } from '../../support/json.js';
import { quoteName } from '../../support/names.js';
import type { Span } from '../../support/source.js';
import { framed, type ModelCode } from './model-code.js';
import { entriesAt, textAt, textsAt } from './values.js';

const literal = (value: unknown): string => `'${`${value}`.replace(/['\\]/g, '\\$&')}'`;

export function formatOf(config: Json | undefined, isDatabricks: boolean): string | undefined {
  return textAt(config, 'file_format') ?? (isDatabricks ? 'delta' : undefined);
}

/** `label (a, b)`, or nothing for no items. */
export const clause = (label: string, items: readonly string[]): string =>
  items.length > 0 ? ` ${label} (${items.join(', ')})` : '';

function tableClauses({ config, details, node, project }: ModelCode): string {
  const pairs = (key: string): string[] =>
    entriesAt(config, key).map(([name, { value }]) => `${literal(name)} = ${literal(value)}`);
  const format = formatOf(config, project.manifest.isDatabricks);
  const [buckets, root] = [config?.optional('buckets')?.value, textAt(config, 'location_root')];
  const clustered = buckets === undefined ? '' : clause('clustered by', textsAt(config, 'clustered_by'));
  return [
    format && ` using ${format}`,
    clause('options', pairs('options')),
    clause('tblproperties', pairs('tblproperties')),
    clause('partitioned by', textsAt(config, 'partition_by')),
    clustered && `${clustered} into ${buckets} buckets`,
    root && ` location ${literal(`${root}/${textAt(details, 'alias') ?? node.name}`)}`,
  ].join('');
}

/** `before` and `after` make a query of the model's. */
export function createTable(code: ModelCode, before = '', after = ''): Span {
  return framed(code, `create table ${code.node.relation}${tableClauses(code)} as ${before}\n`, code.sql, `\n${after}`);
}

export function createView(code: ModelCode): Span {
  return framed(code, `create or replace view ${code.node.relation} as\n`, code.sql);
}

/** The view from which an incremental model or a snapshot is written. */
export const stagingName = ({ details, node }: ModelCode): string =>
  quoteName(`${textAt(details, 'alias') ?? node.name}__dbt_tmp`);

export function createStaging(code: ModelCode, before = '', after = ''): Span {
  return framed(code, `create or replace temporary view ${stagingName(code)} as ${before}\n`, code.sql, `\n${after}`);
}
