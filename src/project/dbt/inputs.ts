// From a path in or of a dbt project to the models that it stands for.
import { existsSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { DbtModels } from '../../sources/dbt/compiled-files.js';
import { isDbtFolder, isProjectFolder, projectAround, targetAround } from '../../sources/dbt/folders.js';
import type { DbtNode } from '../../sources/dbt/manifest.js';
import { DbtProject, isEphemeral, isModel } from '../../sources/dbt/project.js';
import { withoutRunStamps } from '../../sources/dbt/run-stamps.js';
import { nothingSelected, selectedBy } from '../../sources/dbt/select.js';
import { targetOf } from '../../sources/dbt/settings.js';
import { isFolder } from '../../sources/files.js';
import type { SkippedFile } from '../../sources/search.js';
import { sqlFilesUnder } from '../../sources/sql-files.js';
import { readSource } from '../../sources/text-file.js';
import { compareText, groupBy, partition } from '../../support/collections.js';
import { SqlError } from '../../support/errors.js';
import type { Source } from '../../support/source.js';
import type { Input, Inputs } from '../inputs.js';
import type { ProjectSpec } from '../spec.js';

type Found = Pick<Inputs, 'inputs' | 'skipped' | 'catalogs'>;

/** Generic tests compile into a folder named after their YAML file, and the rest into folders beside `models`. */
const NOT_A_MODEL = /\.ya?ml[\\/]|^[^\\/]+[\\/](tests|analyses|analysis|snapshots)[\\/]/;
const NOT_COMPILED = 'not compiled; run `dbt compile`';

const hasSql = (node: DbtNode): boolean => isModel(node) || node.type === 'test' || node.type === 'analysis';
const catalogsIn = (target: string): string[] => [join(target, 'catalog.json')].filter((path) => existsSync(path));

/** A project's nodes by the paths that name them. */
class Listing {
  readonly nodes: readonly DbtNode[];
  private byPath: ReadonlyMap<string, readonly { readonly node: DbtNode }[]> | undefined;

  constructor(
    readonly project: DbtProject,
    /** Those that each term of --select matches. */
    readonly selections: readonly ReadonlySet<DbtNode>[],
  ) {
    this.nodes = [...project.manifest.nodes.values()].filter(hasSql);
  }

  /** Those whose source or compiled file is `path`, or lies below it. */
  at(path: string): DbtNode[] {
    const { project } = this;
    const paths = (node: DbtNode): string[] => [project.sourcePath(node), project.compiledPath(node)];
    this.byPath ??= groupBy(
      this.nodes.flatMap((node) => paths(node).map((file) => ({ node, file: resolve(file) }))),
      ({ file }) => file,
    );
    const [full, byPath] = [resolve(path), this.byPath];
    const files = byPath.has(full) ? [full] : [...byPath.keys()].filter((file) => file.startsWith(full + sep));
    return [...new Set(files.flatMap((file) => byPath.get(file) ?? []).map(({ node }) => node))];
  }

  isDisabled(path: string): boolean {
    const { project } = this;
    return project.manifest.disabled.some((node) => resolve(project.sourcePath(node)) === resolve(path));
  }

  /** Models' files below `path` that came after the manifest. */
  unlisted(path: string): string[] {
    const { project } = this;
    const known = new Set(
      [...this.nodes, ...project.manifest.disabled].map((node) => resolve(project.sourcePath(node))),
    );
    return project.settings.modelFolders
      .flatMap((folder) => (existsSync(folder) ? sqlFilesUnder(folder) : []))
      .filter((file) => resolve(file).startsWith(resolve(path) + sep) && !known.has(resolve(file)));
  }
}

/** Opens each project once. */
export class DbtInputs {
  private readonly listings = new Map<string, Listing>();
  private readonly targets = new Map<string, string>();
  private readonly compiled = new DbtModels();
  private readonly terms: readonly string[];

  constructor(private readonly spec: Pick<ProjectSpec, 'select' | 'steady'>) {
    this.terms = (spec.select ?? []).flatMap((text) => text.match(/\S+/g) ?? []);
  }

  /** Undefined for a path that stands for no model. */
  at(path: string): Found | undefined {
    const isWhole = isDbtFolder(path);
    const folder = isWhole ? path : (targetAround(path) ?? projectAround(path));
    if (folder === undefined) return undefined;
    const target = this.targets.get(folder) ?? targetOf(folder);
    this.targets.set(folder, target);
    const listing = this.listingIn(target, isProjectFolder(folder) ? folder : undefined);
    const isCompiled = listing?.nodes.some((node) => isModel(node) && listing.project.isCompiled(node));
    if (isWhole && !isCompiled) return this.withoutManifest(target);
    const nodes = (isWhole ? listing?.nodes : listing?.at(path)) ?? [];
    if (nodes.length === 0 && listing?.isDisabled(path))
      return { inputs: [], skipped: [{ file: path, reason: 'disabled in dbt' }], catalogs: [] };
    if (!listing || !isCompiled || nodes.length === 0) return undefined;
    const isNamed = !isWhole && !(existsSync(path) && isFolder(path));
    const { inputs, skipped } = this.inputsOf(listing.project, this.chosen(nodes, listing, isNamed), isNamed);
    const unlisted = isNamed || this.terms.length > 0 ? [] : listing.unlisted(path);
    return {
      inputs,
      skipped: [...skipped, ...unlisted.map((file) => ({ file, reason: NOT_COMPILED }))],
      catalogs: catalogsIn(target),
    };
  }

  /** The catalog that goes with compiled SQL of which no manifest tells. */
  catalogsAround(path: string): string[] {
    const target = targetAround(path);
    return target === undefined ? [] : catalogsIn(target);
  }

  /** All the inputs of a run, once each path has been asked about. */
  settled(all: Inputs): Inputs {
    const inputs = all.inputs.map((input) =>
      input.model ? input : { ...input, read: () => this.steadied(input.read()) },
    );
    if (this.terms.length === 0) return { ...all, inputs };
    // A term that matches nothing is a slip, and a check would pass without the models that were meant.
    const listings = [...this.listings.values()];
    const idle = this.terms.find((_, index) => !listings.some(({ selections }) => selections[index]?.size));
    if (idle !== undefined)
      throw nothingSelected(
        idle,
        listings.map(({ project }) => project.manifest),
      );
    return { ...all, inputs: inputs.filter(({ model, found }) => model || !found) };
  }

  /** Where the project is `steady`, compiled SQL is read as every run would give it. */
  private steadied(source: Source): Source {
    const file = this.spec.steady ? this.compiled.at(source.name) : undefined;
    return file ? withoutRunStamps(source, file) : source;
  }

  private listingIn(target: string, root: string | undefined): Listing | undefined {
    const known = this.listings.get(resolve(target));
    if (known || !existsSync(join(target, 'manifest.json'))) return known;
    const project = new DbtProject(target, root);
    const listing = new Listing(
      project,
      this.terms.map((term) => new Set(selectedBy(term, project.manifest))),
    );
    this.listings.set(resolve(target), listing);
    return listing;
  }

  /** Tests, and ephemeral models by themselves, are planned only where nothing else is meant. */
  private chosen(nodes: readonly DbtNode[], { selections }: Listing, isNamed: boolean): DbtNode[] {
    const meant = (some: readonly DbtNode[]): readonly DbtNode[] =>
      [some.filter((node) => isModel(node) && !isEphemeral(node)), some.filter(isModel)].find(
        ({ length }) => length > 0,
      ) ?? some;
    if (selections.length === 0) return [...(isNamed ? nodes : meant(nodes))];
    return [...new Set(selections.flatMap((selected) => meant(nodes.filter((node) => selected.has(node)))))];
  }

  private inputsOf(project: DbtProject, nodes: readonly DbtNode[], isNamed: boolean): Omit<Found, 'catalogs'> {
    const read = (node: DbtNode): Source => this.steadied(project.compiledSql(node));
    const [compiled, others] = partition(nodes, (node) => project.isCompiled(node) || (isNamed && !node.isPython));
    const inputs = compiled.map((node): Input => {
      const checked = (one: DbtNode): Source => {
        if (project.isCompiled(one)) return read(one);
        throw new SqlError('DBT_NOT_COMPILED', `${one.name} is not compiled. Run \`dbt compile\` first.`);
      };
      return {
        name: project.compiledPath(node),
        found: !isNamed,
        model: { project, node, read: checked },
        read: () => checked(node),
      };
    });
    const skipped = others.map(
      (node): SkippedFile => ({
        file: project.sourcePath(node),
        reason: node.isPython ? 'a Python model, which has no SQL' : NOT_COMPILED,
      }),
    );
    return { inputs: inputs.sort((a, b) => compareText(a.name, b.name)), skipped };
  }

  private withoutManifest(target: string): Found {
    const compiled = join(target, 'compiled');
    const files = (existsSync(compiled) ? sqlFilesUnder(compiled) : []).filter(
      (file) => !NOT_A_MODEL.test(relative(compiled, file)),
    );
    if (files.length === 0)
      throw new SqlError('DBT_NOT_COMPILED', `${target} holds no compiled models. Run \`dbt compile\` first.`);
    const inputs = files.map((name) => ({ name, found: true, read: () => readSource(name) }));
    return { inputs, skipped: [], catalogs: catalogsIn(target) };
  }
}
