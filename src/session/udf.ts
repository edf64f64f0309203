import type { DeclaredTableFunction, PythonTableFunction, ScalarFunction } from '../catalog/entries.js';
import type { Registry } from '../catalog/registry.js';
import { parseColumns, parseDataType } from '../parser/parse.js';
import { type Field, toField } from '../types/data-type.js';

/** A table function: fixed columns such as `'word STRING, n INT'`, or an `analyze` that decides for each call. */
export type TableFunctionSpec = { readonly deterministic?: boolean } & (
  | { readonly columns: string | readonly Field[] }
  | Pick<PythonTableFunction, 'analyze'>
);

export function columnsOf(ddl: string): Field[] {
  return parseColumns(ddl).map(toField);
}

export function tableFunction(name: string, spec: TableFunctionSpec): PythonTableFunction {
  const given = 'columns' in spec ? spec.columns : [];
  const columns = typeof given === 'string' ? columnsOf(given) : given;
  const analyze = 'analyze' in spec ? spec.analyze.bind(spec) : () => ({ columns });
  return { kind: 'pythonTable', name: [name], deterministic: spec.deterministic ?? false, analyze };
}

/** Declares Python functions, whose bodies planning never needs. The defaults are PySpark's. */
export class UdfRegistration {
  constructor(
    private readonly functions: Registry<ScalarFunction>,
    private readonly tableFunctions: Registry<DeclaredTableFunction>,
  ) {}

  register(name: string, returnType: string, { deterministic = true } = {}): void {
    this.functions.set([name], { kind: 'python', name: [name], returns: parseDataType(returnType), deterministic });
  }

  registerTableFunction(name: string, spec: TableFunctionSpec): void {
    this.tableFunctions.set([name], tableFunction(name, spec));
  }
}
