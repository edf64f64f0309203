/** 0 for success, 1 for a difference or a finding, 2 for bad SQL, bad usage or an unreadable file, 130 after Ctrl-C. */
export type Status = 0 | 1 | 2 | 130;

/** When to read standard input: even from a terminal, only from a pipe or file, or only from one that is not idle. */
export type InputDemand = 'always' | 'ifPiped' | 'ifFlowing';

/** All that a command may do to the process. */
export interface Terminal {
  /** Whether each stream is a terminal that takes colour. */
  readonly colour: { readonly out: boolean; readonly err: boolean };
  readonly isInteractive: boolean;
  /** The width to fit text to, where there is one. */
  columns(): number | undefined;
  input(demand: InputDemand): Promise<Uint8Array | undefined>;
  out(text: string | Uint8Array): void;
  err(text: string): void;
  /** Shows a passing status line, on a terminal and in a long run only. */
  progress(text: string): void;
  /** From now on Ctrl-C does not end the process, but makes `pause` answer `interrupted`. */
  catchInterrupt(): void;
  /** Waits until all output is written, and says whether to go on. `closed`: a reader such as `head` has seen enough. */
  pause(): Promise<'open' | 'closed' | 'interrupted'>;
}
