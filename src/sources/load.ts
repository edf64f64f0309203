import type { Table } from '../ir/table.js';
import type { Source } from '../support/source.js';
import { sqlFilesUnder } from './sql-files.js';
import { readSource } from './text-file.js';

export interface LoadedSchema {
  /** Statements still to be run, in order. */
  readonly ddl: Source[];
  readonly tables: Table[];
}

export async function loadSchemaPath(path: string): Promise<LoadedSchema> {
  return { ddl: sqlFilesUnder(path).map((file) => readSource(file)), tables: [] };
}
