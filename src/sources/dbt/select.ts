// dbt's node selection: spaces join, commas intersect, and `+` and `@` follow the DAG.
import { basename, posix } from 'node:path';
import { SqlError } from '../../support/errors.js';
import { didYouMean } from '../../support/suggest.js';
import type { DbtNode, Manifest } from './manifest.js';
import { isModel } from './project.js';
import { textAt } from './values.js';

const CRITERION = /^(?<at>@)?(?<up>\d*\+)?(?:(?<method>[\w.]+):)?(?<value>.*?)(?<down>\+\d*)?$/s;

function glob(pattern: string): (text: string) => boolean {
  const source = pattern
    .replace(/[.+^${}()|\\[\]]/g, '\\$&')
    .replace(/\*+/g, '.*')
    .replaceAll('?', '.');
  const expression = new RegExp(`^${source}$`);
  return (text) => expression.test(text);
}

/** A name, or the start of a dotted path with or without the package. A version counts as `name.v2` and `name_v2`. */
function byName(value: string): (node: DbtNode) => boolean {
  const [whole, start] = [glob(value), glob(`${value}.*`)];
  return ({ id, type, name, fqn }) => {
    const version = type === 'model' ? id.split('.')[3] : undefined;
    const names = [name, ...(version ? [`${name}.${version}`, `${name}_${version}`] : [])];
    const paths = [fqn.join('.'), fqn.slice(1).join('.')];
    return type !== 'source' && (id === value || [...names, ...paths].some(whole) || paths.some(start));
  };
}

function testOf(method: string, value: string, manifest: Manifest): (node: DbtNode) => boolean {
  const fits = glob(value);
  const [kind, ...keys] = method.split('.');
  switch (kind) {
    case 'fqn':
      return byName(value);
    case 'path': {
      const path = posix.normalize(value.replaceAll('\\', '/')).replace(/\/$/, '');
      const tests = [glob(path), glob(`${path}/*`)];
      return ({ file }) => tests.some((test) => test(file));
    }
    case 'file':
      return ({ file }) => fits(basename(file)) || fits(basename(file).replace(/\.\w+$/, ''));
    case 'tag':
      return ({ tags }) => tags.some(fits);
    case 'package':
      return (node) =>
        fits(node.package) || (value === 'this' && node.package === textAt(manifest.metadata, 'project_name'));
    case 'resource_type':
      return ({ type }) => type === value;
    case 'test_type':
      return ({ type, file }) =>
        type === 'test' && [/\.sql$/.test(file) ? 'singular' : 'generic', 'data'].includes(value);
    case 'source':
      return ({ type, package: owner, fqn, name }) =>
        type === 'source' && [`${fqn.at(-2)}`, `${fqn.at(-2)}.${name}`, `${owner}.${fqn.at(-2)}.${name}`].some(fits);
    case 'config':
      return (node) => {
        const found = keys.reduce((json, key) => json?.optional(key), manifest.details(node).optional('config'));
        return [found?.value ?? []].flat().some((item) => `${item}`.toLowerCase() === value.toLowerCase());
      };
    default:
      throw new SqlError(
        'INVALID_SELECTOR',
        `--select has no method ${method}. Let dbt choose: --select "$(dbt --quiet ls --select ${method}:…)".`,
      );
  }
}

/** `nodes`, and all that `next` leads to in as many steps as `mark` says: any for `+`, and two for `+2`. */
function spread(
  nodes: Iterable<DbtNode>,
  mark: string | undefined,
  next: (node: DbtNode) => readonly DbtNode[],
): Set<DbtNode> {
  const most = mark === undefined ? 0 : Number(mark.replace('+', '') || Number.POSITIVE_INFINITY);
  const steps = new Map(Array.from(nodes, (node) => [node, 0]));
  for (const [node, count] of steps)
    for (const other of count < most ? next(node) : []) if (!steps.has(other)) steps.set(other, count + 1);
  return new Set(steps.keys());
}

function matching(criterion: string, manifest: Manifest): Set<DbtNode> {
  const { at, up, method, value = '', down } = CRITERION.exec(criterion)?.groups ?? {};
  const implied = /[\\/]/.test(value) ? 'path' : /\.(?:sql|py|csv)$/i.test(value) ? 'file' : 'fqn';
  const named = [...manifest.nodes.values()].filter(testOf(method ?? implied, value, manifest));
  const parents = (node: DbtNode): DbtNode[] => manifest.parentsOf(node);
  const below = spread(named, at ? '+' : down, (node) => manifest.childrenOf(node));
  const found = [...below, ...(at ? spread(below, '+', parents) : spread(named, up, parents))];
  const tests = found.flatMap((node) => manifest.childrenOf(node).filter(({ type }) => type === 'test'));
  return new Set([...found, ...tests]);
}

/** As for `dbt run`, a term that matches a model leaves out the tests. One that matches none is meant for them. */
export function selectedBy(term: string, manifest: Manifest): DbtNode[] {
  const [first = [], ...others] = term.split(',').map((criterion) => matching(criterion, manifest));
  const found = [...first].filter((node) => others.every((other) => other.has(node)));
  return found.some(isModel)
    ? found.filter(isModel)
    : found.filter(({ type }) => type === 'test' || type === 'analysis');
}

export function nothingSelected(term: string, manifests: readonly Manifest[]): SqlError {
  const names = manifests.flatMap(({ nodes }) => [...nodes.values()].filter(isModel).map(({ name }) => name));
  const hint =
    manifests.length > 0
      ? didYouMean(term.replace(/^[@\d]*\+|\+\d*$/g, ''), names)
      : " It needs a dbt project's manifest.json.";
  return new SqlError('NOTHING_SELECTED', `--select ${term} matches no model, snapshot or test.${hint}`);
}
