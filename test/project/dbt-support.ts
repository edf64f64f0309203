import { relative } from 'node:path';
import { Workspace } from '../../src/project/workspace.js';
import { folderWith } from '../support/folder.js';
import { harbourFiles } from '../support/harbour.js';

const BLANK = {
  projectPaths: [],
  schema: [],
  infer: false,
  settings: [],
  variables: [],
  sizes: [],
  partitionedBy: [],
  extensions: [],
};

/**
 * A copy of the dbt fixture. `change` may edit its files, its manifest and its catalog; `node(name)` finds a node.
 * dbt copies a config into the manifest as it is written, so a test may set one there.
 */
export function harbour(change = () => {}, pull = undefined) {
  const files = harbourFiles(pull);
  const [manifest, catalog] = ['manifest', 'catalog'].map((name) => JSON.parse(files[`target/${name}.json`]));
  Object.assign(files, { 'target/manifest.json': manifest, 'target/catalog.json': catalog });
  const node = (name) => Object.values({ ...manifest.nodes, ...manifest.sources }).find((one) => one.name === name);
  change({ files, manifest, catalog, node });
  const root = folderWith(files);
  const shown = (path) => relative(root, path);
  const open = ({ paths = [''], ...spec } = {}) =>
    Workspace.open({ ...BLANK, ...spec, paths: paths.map((path) => `${root}/${path}`) });
  return {
    root,
    shown,
    open,
    names: async (spec) => (await open(spec)).found.inputs.map(({ name, model }) => model?.node.name ?? shown(name)),
    /** The results of one model. */
    results: async (name, { edits, ...spec } = {}) => {
      const workspace = await open({ select: [name], ...spec });
      return [...(await workspace.explain(workspace.found.inputs[0], { stable: true }, edits)).results];
    },
    async last(name, spec) {
      const result = (await this.results(name, spec)).at(-1);
      expect(result.error).toBeUndefined();
      return result;
    },
  };
}

export const assumed = ({ assumptions }) => assumptions.map(({ message }) => message).join('\n');
export const scansOf = ({ scans }) =>
  Object.fromEntries(Object.entries(scans).map(([name, count]) => [name.split('.').at(-1), count]));
