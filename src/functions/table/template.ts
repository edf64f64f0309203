import type { AggregateCall, Call } from '../../ir/expression.js';
import type { Printer } from '../../ir/function-def.js';
import { at } from '../../support/collections.js';
import { isDrawnSeed } from '../../support/context.js';
import type { Printing, Template } from './row.js';

type AnyCall = Call | AggregateCall;

function argumentsText(call: AnyCall, from: number, printer: Printer): string {
  const text = call.args
    .slice(from)
    .map((arg) => printer.print(arg))
    .join(', ');
  if (call.kind === 'Call' || !call.distinct || from > 0) return text;
  return `${printer.form === 'plan' ? 'distinct' : 'DISTINCT'} ${text}`;
}

function placeholderText(key: string, name: string, call: AnyCall, printer: Printer): string {
  if (key === 'name') return call.spelling ?? name;
  if (key.endsWith('*')) return argumentsText(call, Number(key.slice(0, -1)), printer);
  if (/^\d/.test(key)) return printer.print(at(call.args, Number(key)));
  if (key === 'zone') return `Some(${call.options?.zone ?? printer.timeZone})`;
  if (key === 'mode') return call.options?.ansi ? 'ANSI' : 'LEGACY';
  const value = call.options?.[key];
  return key === 'seed' && !printer.showIds && typeof value === 'bigint' && isDrawnSeed(value) ? '' : `${value}`;
}

function compile<C extends AnyCall>(template: Template<C>, name: string): (call: C, printer: Printer) => string {
  if (typeof template !== 'string') return template;
  // Odd positions hold the placeholders' keys.
  const parts = template.split(/\$(\d?\*|\d|[a-zA-Z]+)/);
  return (call, printer) =>
    parts.map((part, index) => (index % 2 === 0 ? part : placeholderText(part, name, call, printer))).join('');
}

/** The `text` of a row's definition. */
export function rowText<C extends AnyCall>(name: string, row: Printing<C>): (call: C, printer: Printer) => string {
  const shown = row.shown ?? name;
  const plain = compile<C>('$name($*)', shown);
  const withExtra = compile<C>(`$name($*, ${row.extra})`, shown);
  const onlyExtra = compile<C>(`$name(${row.extra})`, shown);
  const plan = row.plan === undefined ? undefined : compile(row.plan, shown);
  const sql = row.sql === undefined ? plain : compile(row.sql, shown);
  return (call, printer) => {
    if (printer.form !== 'plan') return sql(call, printer);
    if (plan) return plan(call, printer);
    if (row.extra === undefined) return plain(call, printer);
    return (call.args.length > 0 ? withExtra : onlyExtra)(call, printer);
  };
}

/** Whether the row's text in plans may hold one of these placeholders. A function's text is not known. */
export function prints({ extra, plan }: Printing<never>, placeholders: RegExp): boolean {
  return placeholders.test(`${extra}${typeof plan === 'string' ? plan : ''}`);
}

/** Fills a template from inside a row's own text function. */
export function fill(template: string, call: AnyCall, printer: Printer): string {
  return compile(template, call.fn.name)(call, printer);
}

/** A template for a function whose last parameter, at `index`, Spark holds as an option: `trim(s, None)`. */
export function optionalLast(index: number, extra?: string): Template<AnyCall> {
  return (call, printer) => {
    const required = Array.from({ length: index }, (_, position) => `$${position}`);
    const last = call.args.length > index ? `Some($${index})` : 'None';
    return fill(`$name(${[...required, last, ...(extra ? [extra] : [])].join(', ')})`, call, printer);
  };
}
