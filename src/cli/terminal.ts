/** 0 for success, 1 for a difference or a finding, 2 for bad SQL, bad usage or an unreadable file. */
export type Status = 0 | 1 | 2;

/** All that a command may do to the process, so that it can run again in a worker. */
export interface Terminal {
  /** Whether each stream is a terminal that takes colour. */
  readonly colour: { readonly out: boolean; readonly err: boolean };
  readonly isInteractive: boolean;
  readonly hasDeepStack: boolean;
  /** Standard input; undefined when that is a terminal and `wait` is false. */
  input(wait: boolean): Promise<Uint8Array | undefined>;
  out(text: string): void;
  err(text: string): void;
  /** Shows a passing status line, on a terminal and in a long run only. */
  progress(text: string): void;
}

/** Abandons a run so that it can be repeated with a larger stack. */
export class NeedsDeepStack extends Error {}
