import type { Call, Expression } from '../ir/expression.js';
import type { FunctionDef } from '../ir/function-def.js';
import type { CallableName } from '../ir/function-names.js';
import { internalError } from '../support/errors.js';
import { ANSI } from '../support/settings/general.js';
import type { FunctionBuilder, FunctionContext, WindowRequirement } from './builder.js';
import { TABLES } from './builtin/tables.js';
import { assumptionAbout, databricksTable } from './databricks/functions.js';
import { aggregateCall, aggregateDefinition, scalarCall, scalarDefinition } from './table/definitions.js';
import { type GenericSignature, readGeneric } from './table/generic.js';
import type { AggregateRow, Args, CallScope, FunctionRow, RowScope } from './table/row.js';
import { bindArguments, lambdaInputs, readParameters } from './table/signature.js';

interface Entry {
  readonly name: string;
  readonly row: FunctionRow;
  readonly isDatabricks?: boolean;
  definition?: FunctionDef;
  builder?: FunctionBuilder;
  generic?: GenericSignature;
}

const entries = new Map<string, Entry>();
const unbuilt = [...TABLES, databricksTable];

/** False when none is left. Building them all would take a twentieth of a short run. */
function buildNextTable(): boolean {
  const [table] = unbuilt;
  if (!table) return false;
  for (const [name, row] of Object.entries(table())) {
    const entry = { name, row, isDatabricks: table === databricksTable };
    for (const spelling of [name, ...(row.aliases ?? []), ...(row.synonyms ?? [])]) entries.set(spelling, entry);
  }
  // Only now, since deep SQL may overflow the stack above.
  unbuilt.shift();
  return true;
}

function findEntry(spelling: string): Entry | undefined {
  return entries.get(spelling) ?? (buildNextTable() ? findEntry(spelling) : undefined);
}

function entryOf(name: string): Entry {
  const entry = findEntry(name);
  if (!entry) throw internalError(`No built-in function is named ${name}.`);
  return entry;
}

function entryInSql(name: string): Entry | undefined {
  const entry = findEntry(name.toLowerCase());
  return entry?.row.internal ? undefined : entry;
}

function scopeOf(context: FunctionContext): RowScope {
  return { ...context, ansi: context.settings.get(ANSI), call: (name, ...args) => callByName(name, args, context) };
}

/** The definition of a scalar, window or generator function, for a rule that builds a call with no coercion. */
export function definitionOf(name: string): FunctionDef {
  const entry = entryOf(name);
  if (entry.row.kind !== 'scalar') throw internalError(`${name} has no definition of its own.`);
  entry.definition ??= scalarDefinition(entry.name, entry.row, scopeOf);
  return entry.definition;
}

function callMaker({ name, row }: Entry): (args: Args, scope: CallScope) => Expression {
  if (row.kind === 'dispatch') return row.build;
  if (row.kind === 'scalar') return (args, scope) => scalarCall(definitionOf(name), row, args, scope);
  const definition = aggregateDefinition(name, row, scopeOf);
  return (args, scope) => aggregateCall(definition, row, args, scope);
}

function createBuilder(entry: Entry): FunctionBuilder {
  const [{ name, row }, make] = [entry, callMaker(entry)];
  const parameters = readParameters(row.takes);
  const { lambda } = row;
  return {
    aggregates: row.kind === 'aggregate',
    resolve(invocation, context) {
      const scope = { ...scopeOf(context), invocation };
      if (entry.isDatabricks) context.assume(assumptionAbout(name, row));
      return make(bindArguments(row, parameters, scope), scope);
    },
    lambdaParameters:
      lambda &&
      ((args, index, arity, context) =>
        lambda(lambdaInputs(name, parameters, args, context), arity, index, scopeOf(context))),
  };
}

/** For an aggregate that is not among the built-ins. */
export function aggregateBuilder(name: string, row: AggregateRow): FunctionBuilder {
  return createBuilder({ name, row });
}

function builderOf(entry: Entry): FunctionBuilder {
  entry.builder ??= createBuilder(entry);
  return entry.builder;
}

export function builtInFunction(name: string): FunctionBuilder | undefined {
  const entry = entryInSql(name);
  return entry && builderOf(entry);
}

/** Whether Spark lacks this built-in, so that users may have declared a function of the same name. */
export function isDatabricksFunction(name: string): boolean {
  return entryInSql(name)?.isDatabricks ?? false;
}

export function genericSignatureOf(name: string): GenericSignature | undefined {
  const entry = findEntry(name);
  if (entry?.row.generic) entry.generic ??= readGeneric(entry.row.generic);
  return entry?.generic;
}

/** The names that SQL can call. */
export function builtInNames(): string[] {
  while (buildNextTable());
  return [...entries].flatMap(([name, { row }]) => (row.internal || name.includes(':') ? [] : name));
}

/** Resolves a plain call to a built-in, with coercion. An aggregate comes back in `Complete` mode. */
export function callByName(name: string, args: readonly Expression[], context: FunctionContext): Expression {
  return builderOf(entryOf(name)).resolve({ name, args }, context);
}

/** `callByName` for rules, with the name checked by the compiler. */
export const callFunction: (name: CallableName, args: readonly Expression[], context: FunctionContext) => Expression =
  callByName;

/** What a call whose role is `window` demands of its OVER clause. */
export function windowRequirement(call: Call): WindowRequirement {
  const row = findEntry(call.fn.name)?.row;
  return row?.kind === 'scalar' && row.window ? row.window(call) : { ordered: false };
}
