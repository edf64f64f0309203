// Which models compute each view and ephemeral model, as the results of a run tell.
import { UNKNOWN_BYTES } from '../../../report/cost.js';
import type { CteResult, Result } from '../../../report/result.js';
import { isInjected } from '../../../sources/dbt/ephemerals.js';

export interface Use {
  /** The ids of the models in whose plans it runs. */
  readonly readers: Set<string>;
  computed: number;
  /** The size of the tables that it reads, summed over its runs. */
  bytes: number;
  /** The same for all that its readers read. */
  readersBytes: number;
}

function bytesRead(scans: CteResult['tables'] = {}, { tables = [] }: Result): number {
  return tables.reduce((sum, { name, bytes = UNKNOWN_BYTES }) => sum + (scans[name] ?? 0) * Number(bytes), 0);
}

export class Uses {
  /** By the source file of the view or ephemeral model. */
  readonly byFile = new Map<string, Use>();

  add(result: Result): void {
    // Creating a view runs nothing.
    if (result.model === undefined || result.definesView) return;
    for (const part of [...(result.views ?? []), ...(result.ctes ?? []).filter(({ name }) => isInjected(name))]) {
      if (part.file === undefined || !part.computed) continue;
      const use = this.byFile.get(part.file) ?? { readers: new Set(), computed: 0, bytes: 0, readersBytes: 0 };
      if (!use.readers.has(result.model)) use.readersBytes += bytesRead(result.scans, result);
      use.readers.add(result.model);
      use.computed += part.computed;
      use.bytes += bytesRead(part.tables, result);
      this.byFile.set(part.file, use);
    }
  }
}
