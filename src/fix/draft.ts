import type { Input } from '../project/inputs.js';
import type { FileText } from './file-text.js';
import type { Splice } from './splice.js';

/** A file while it is being edited. */
export interface Draft {
  /** What is written in the end. */
  readonly file: FileText;
  /** What is planned, which for a dbt model is not the same. */
  readonly input: Input;
  readonly text: string;
  /** With splices of `text` made, or else the reason that they cannot be. */
  with(splices: readonly Splice[]): Draft | string;
}

export function plainDraft(input: Input, file: FileText): Draft {
  const { text } = file;
  return {
    file,
    text,
    input: { ...input, read: () => ({ name: input.name, text }) },
    with: (splices) => plainDraft(input, file.with(splices)),
  };
}
