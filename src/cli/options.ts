import { type Config, loadConfig } from '../project/config-file.js';
import type { ProjectSpec } from '../project/spec.js';
import type { FindingRule } from '../report/result.js';
import type { ExplainMode } from '../session/environment.js';
import type { Terminal } from './terminal.js';
import { commaList, findingRules, moment, pair, size, threadCount, usageError } from './values.js';

/** As the argument parser gives them. */
export interface Flags {
  readonly execute?: string;
  readonly select?: readonly string[];
  readonly schema?: readonly string[];
  readonly infer?: boolean;
  readonly size?: readonly string[];
  readonly partitionedBy?: readonly string[];
  readonly spark?: string;
  readonly conf?: readonly string[];
  readonly var?: readonly string[];
  readonly now?: string;
  readonly extension?: readonly string[];
  readonly jobs?: string;
  readonly config: boolean;
  readonly failOn?: readonly string[];
  readonly mode?: ExplainMode;
  /** `text`, `json`, `dot`, `mermaid`, or one of `DOCUMENT_FORMATS`. */
  readonly format?: string;
  readonly only?: 'plan' | 'report' | 'summary';
  readonly trace?: boolean;
  readonly golden?: string;
  readonly update?: boolean;
  readonly regressionsOnly?: boolean;
  readonly write?: boolean;
}

/** The config file with the flags laid over it. */
export interface Options extends Omit<Config, 'failOn'> {
  readonly flags: Flags;
  /** Those on the command line; `paths` holds the config file's. */
  readonly givenPaths: readonly string[];
  readonly failOn: readonly FindingRule[];
}

/** A flag replaces a list or a value. For settings and the like, it wins key by key. */
export function resolveOptions(givenPaths: readonly string[], flags: Flags): Options {
  const config = loadConfig(flags.config);
  const pairs = (flag: string, texts: readonly string[] = []): [string, string][] =>
    texts.map((text) => pair(flag, text));
  return {
    ...config,
    flags,
    // As for dbt itself, a selector is about the project in which the command runs.
    givenPaths: flags.select && givenPaths.length + config.paths.length === 0 ? ['.'] : givenPaths,
    schema: flags.schema ?? config.schema,
    spark: flags.spark ?? config.spark,
    settings: [...config.settings, ...pairs('--conf', flags.conf)],
    variables: [...config.variables, ...pairs('--var', flags.var)],
    sizes: [...config.sizes, ...pairs('--size', flags.size)],
    partitionedBy: [...config.partitionedBy, ...pairs('--partitioned-by', flags.partitionedBy)],
    golden: flags.golden ?? config.golden,
    failOn: findingRules((flags.failOn ?? config.failOn).flatMap(commaList)),
    infer: flags.infer ?? config.infer,
    now: flags.now ?? config.now,
  };
}

/** The project that plans `paths` under these options. */
export function projectSpec(options: Options, paths: readonly string[]): ProjectSpec {
  const { flags, schema, infer, spark, settings, variables, now } = options;
  return {
    paths,
    projectPaths: options.paths,
    select: flags.select,
    exclude: options.exclude.length > 0 ? { root: options.root, patterns: options.exclude } : undefined,
    execute: flags.execute,
    schema,
    infer,
    spark,
    settings,
    variables,
    sizes: options.sizes.map(([table, text]) => [table, size(table, text)]),
    partitionedBy: options.partitionedBy.map(([table, text]) => [table, commaList(text)]),
    now: now === undefined ? undefined : moment(now),
    jobs: flags.jobs === undefined ? undefined : threadCount(flags.jobs),
    extensions: flags.extension ?? [],
  };
}

/** With no path: standard input if something is piped in, or else the config file's paths. */
export async function specWithInput(options: Options, terminal: Terminal): Promise<ProjectSpec> {
  const { flags, givenPaths, paths } = options;
  const spec = projectSpec(options, givenPaths);
  if (givenPaths.includes('-')) return { ...spec, piped: await terminal.input('always') };
  if (givenPaths.length > 0 || flags.execute !== undefined) return spec;
  const piped = await terminal.input(paths.length > 0 ? 'ifFlowing' : 'ifPiped');
  if (piped && (piped.length > 0 || paths.length === 0)) return { ...spec, paths: ['-'], piped };
  if (paths.length > 0) return { ...spec, paths };
  throw usageError('There is nothing to explain. Name a SQL file or a folder, pass -e, or see --help.');
}
