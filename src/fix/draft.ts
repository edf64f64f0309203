import type { Input } from '../project/inputs.js';
import type { ModelEdits } from '../sources/dbt/model-code.js';
import type { Source } from '../support/source.js';
import type { FileText } from './file-text.js';
import { placements } from './placement.js';
import type { Splice } from './splice.js';

/** A file while it is being edited. */
export interface Draft {
  /** What is written in the end. */
  readonly file: FileText;
  /** What is planned. For a dbt model, `edits` hold its new text. */
  readonly input: Input;
  readonly edits?: ModelEdits;
  /** The other files whose plans hold this one's SQL, where all of them are known. */
  readonly readers?: readonly Input[];
  /** Why the form must not be used in it, whatever its plans say. */
  readonly formObstacle?: string | undefined;
  /** The drafts that may hold these splices of some of its SQL, or else the reason that none can. */
  with(splices: readonly Splice[], sql: Source): readonly Draft[] | string;
}

export function plainDraft(input: Input, file: FileText): Draft {
  const { text } = file;
  return {
    file,
    input: { ...input, read: () => ({ name: input.name, text }) },
    with: (splices, sql) => placements(splices, sql, text).map((placed) => plainDraft(input, file.with(placed))),
  };
}
