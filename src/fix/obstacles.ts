// What a plan cannot vouch for, because the statement may run as something else than what was planned.

import { type Token, VARIABLE } from '../parser/lexer.js';
import { areGlued, referencesIn } from '../parser/references.js';
import { tokensOf } from '../parser/split.js';
import { hasCteOptions } from '../report/findings/needs-newer-spark.js';
import { inHost, type Span, spanText } from '../support/source.js';
import { hasNoValue } from '../support/stand-ins.js';
import { visitQuery } from '../syntax/walk.js';
import type { PlannedStatement } from './statements.js';
import { keysOf } from './tokens.js';

/** Whether a variable, a parameter, a program or a template gives part of this SQL. */
export function holdsFilledText(span: Span): boolean {
  const tokens = tokensOf(span);
  if (tokens.some((token) => token.code === '?' || token.code === ':' || referencesIn(token).length > 0)) return true;
  const isSpelledOut = (token: Token): boolean =>
    spanText(inHost({ ...token, source: span.source })).includes(token.text);
  return span.source.host !== undefined && (/\{[{%#]/.test(spanText(inHost(span))) || !tokens.every(isSpelledOut));
}

/** After these, a variable is a table or a value. Elsewhere it may as well be a condition, a column list or a clause. */
const BEFORE_OPERAND =
  /^(?:FROM|JOIN|INTO|OVERWRITE|TABLE|VIEW|EXISTS|LIMIT|INTERVAL|BETWEEN|LIKE|DATE|TIMESTAMP|OF|[<>=!]+|[-+*/%.])$/;

function isOperand(tokens: readonly Token[], index: number): boolean {
  const [before, token, after] = [tokens[index - 1], tokens[index], tokens[index + 1]];
  if (areGlued(before, token) || areGlued(token, after) || after?.code === '.') return true;
  if (before?.code === 'AND')
    return tokens.slice(0, index - 1).findLast(({ code }) => code === 'AND' || code === 'BETWEEN')?.code === 'BETWEEN';
  if (before?.code !== '(' && before?.code !== ',') return BEFORE_OPERAND.test(before?.code ?? '');
  // An argument of a call, or an item of IN.
  let [opener, depth] = [index - 1, 0];
  for (; tokens[opener] && (tokens[opener]?.code !== '(' || depth > 0); opener--) {
    if (tokens[opener]?.code === 'SELECT' && depth === 0) return false;
    depth += Number(tokens[opener]?.code === ')') - Number(tokens[opener]?.code === '(');
  }
  const callee = tokens[opener - 1]?.code ?? '';
  return (
    /^[A-Z]/.test(callee) && !/^(?:AS|FROM|JOIN|WHERE|ON|AND|OR|NOT|HAVING|WHEN|EXISTS|ALL|UNION|OVER)$/.test(callee)
  );
}

/** A variable with no value that may hold any SQL, such as a filter or another reader. */
function openVariable({ span, outcome }: PlannedStatement): string | undefined {
  const tokens = tokensOf(span);
  return tokens
    .flatMap((token, index) => (token.code === VARIABLE && !isOperand(tokens, index) ? referencesIn(token) : []))
    .find(({ name }) => hasNoValue(name, outcome.assumptions ?? []))?.name;
}

function hasStar({ query }: PlannedStatement): boolean {
  let found = false;
  visitQuery(query, {
    query(node) {
      found ||= (node.kind === 'Select' || node.kind === 'GroupBy') && node.items.some(({ kind }) => kind === 'Star');
    },
  });
  return found;
}

/** Any Jinja but that which names a table or sets the model's config. */
const JINJA_LOGIC = /\{%|\{\{(?![-+]?\s*(?:ref|source|config|this)\b)/;

/** The template names the CTE more often than its SQL does, so a branch that was not rendered may read it. */
function hasUnseenReader(name: string, sql: string, template: string): boolean {
  const count = (text: string): number =>
    text
      .replace(/\{\{.*?\}\}|\{#.*?#\}/gs, ' ')
      .toLowerCase()
      .split(/\W+/)
      .filter((word) => word === name.toLowerCase()).length;
  return template.includes('{%') && count(template) > count(sql);
}

/** Why the form, which makes a query non-deterministic until the optimizer folds it away, must not be used. */
export function obstacleToForm({ statement, span, target, changesGuessedTable }: PlannedStatement): string | undefined {
  if (changesGuessedTable)
    return 'its target is guessed, and an Iceberg table would refuse the form as non-deterministic. Pass --schema';
  const head = keysOf(spanText(span).slice(0, 200)).slice(0, 6).join(' ');
  if (/^CREATE .*\b(?:MATERIALIZED VIEW|STREAMING|LIVE)\b/.test(head))
    return 'the form would make it non-deterministic, and a pipeline could then no longer refresh it from its changes';
  if (statement.kind === 'CreateView' && statement.scope === 'permanent')
    return 'the form would make a stored view non-deterministic, which some of the queries that read it may not allow';
  return target.formObstacle;
}

/** Why the CTE may not be shared with this filter. */
export function obstacleTo(name: string, filter: string | undefined, planned: PlannedStatement): string | undefined {
  const { span, spark, isGuessed } = planned;
  const variable = openVariable(planned);
  if (variable)
    return `${variable} may hold any SQL, so nothing can be proved without it. Pass --var ${variable}=VALUE`;
  const template = planned.target.input.model ? inHost(span).source.text : '';
  if (hasUnseenReader(name, spanText(span), template)) return 'a branch of Jinja that was not rendered may read it too';
  const needs = `it pays only with the filter ${filter}`;
  if (filter !== undefined && JINJA_LOGIC.test(template))
    return `${needs}, and Jinja may give its readers other filters`;
  if (filter !== undefined && isGuessed && hasStar(planned))
    return `${needs}, and it is a guess that it has those columns. Pass --schema`;
  return hasCteOptions(spark) ? undefined : obstacleToForm(planned);
}
