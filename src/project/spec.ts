/** Patterns as in a .gitignore that lies in `root`. */
export interface Exclusions {
  readonly root: string;
  readonly patterns: readonly string[];
}

/** All that says what to plan, and how. It is plain data, so that a worker can open the same project. */
export interface ProjectSpec {
  /** The files and folders to plan. `-` stands for `piped`. */
  readonly paths: readonly string[];
  /** Where else definitions may lie: the config file's paths. With none, the project is `paths`. */
  readonly projectPaths: readonly string[];
  readonly exclude?: Exclusions | undefined;
  /** Selectors of dbt models. With any, other files are planned only if they are named. */
  readonly select?: readonly string[] | undefined;
  /** Files to plan as if the search of a folder had found them. */
  readonly also?: readonly string[];
  /** Keeps out what differs from run to run: dbt's stamps, and the real time. */
  readonly steady?: boolean;
  /** Plans the plain SQL of each file by itself, which is what a golden file of format 1 holds. */
  readonly isolated?: boolean;
  readonly piped?: Uint8Array | undefined;
  readonly execute?: string | undefined;
  readonly schema: readonly string[];
  readonly infer: boolean;
  readonly spark?: string | undefined;
  readonly settings: readonly (readonly [key: string, value: string])[];
  readonly variables: readonly (readonly [name: string, value: string])[];
  readonly sizes: readonly (readonly [table: string, bytes: bigint])[];
  readonly partitionedBy: readonly (readonly [table: string, columns: readonly string[]])[];
  readonly now?: Date | undefined;
  /** How many threads plan files. Without it, as many as the work is worth and the machine has room for. */
  readonly jobs?: number | undefined;
  readonly extensions: readonly string[];
}
