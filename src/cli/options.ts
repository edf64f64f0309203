import type { FindingRule } from '../report/result.js';
import type { ExplainMode } from '../session/environment.js';
import { type Config, loadConfig } from './config-file.js';
import { commaList, findingRules, pair } from './values.js';

/** As the argument parser gives them. */
export interface Flags {
  readonly execute?: string;
  readonly schema?: readonly string[];
  readonly infer?: boolean;
  readonly size?: readonly string[];
  readonly partitionedBy?: readonly string[];
  readonly conf?: readonly string[];
  readonly var?: readonly string[];
  readonly now?: string;
  readonly extension?: readonly string[];
  readonly config: boolean;
  readonly failOn?: readonly string[];
  readonly mode?: ExplainMode;
  readonly format?: 'text' | 'json' | 'dot' | 'mermaid';
  readonly only?: 'plan' | 'report';
  readonly trace?: boolean;
  readonly golden?: string;
  readonly update?: boolean;
  readonly regressionsOnly?: boolean;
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
    givenPaths,
    schema: flags.schema ?? config.schema,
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
