// What a plan cannot vouch for, because the statement may run as something else than what was planned.
import { type Token, VARIABLE } from '../parser/lexer.js';
import { areGlued, referencesIn } from '../parser/references.js';
import { hasCteOptions } from '../report/findings/needs-newer-spark.js';
import { inHost, type Span, spanText } from '../support/source.js';
import { hasNoValue } from '../support/stand-ins.js';
import { visitQuery } from '../syntax/walk.js';
import type { PlannedStatement } from './statements.js';
import { tokensIn } from './tokens.js';

/** Whether a variable, a parameter, a program or a template gives part of this SQL. */
export function holdsFilledText(span: Span): boolean {
  const tokens = tokensIn(span);
  if (tokens.some((token) => token.code === '?' || token.code === ':' || referencesIn(token).length > 0)) return true;
  const isSpelledOut = (token: Token): boolean =>
    spanText(inHost({ ...token, source: span.source })).includes(token.text);
  return span.source.host !== undefined && !tokens.every(isSpelledOut);
}

/** After these, a variable is a table or a value. Elsewhere it may as well be a condition, a column list or a clause. */
const BEFORE_OPERAND =
  /^(?:FROM|JOIN|INTO|OVERWRITE|TABLE|VIEW|EXISTS|LIMIT|INTERVAL|BETWEEN|LIKE|DATE|TIMESTAMP|OF|[<>=!]+|[-+*/%.])$/;

function isOperand(tokens: readonly Token[], index: number): boolean {
  const [before, token, after] = [tokens[index - 1], tokens[index], tokens[index + 1]];
  if (areGlued(before, token) || areGlued(token, after) || after?.code === '.') return true;
  if (before?.code === 'AND') return tokens[index - 3]?.code === 'BETWEEN';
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
  const tokens = tokensIn(span);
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

/** Why no CTE of this statement may be shared with this filter. */
export function obstacleTo(planned: PlannedStatement, filter: string | undefined): string | undefined {
  const { statement, spark, isGuessed } = planned;
  const variable = openVariable(planned);
  if (variable)
    return `${variable} may hold any SQL, so nothing can be proved without it. Pass --var ${variable}=VALUE`;
  if (filter !== undefined && isGuessed && hasStar(planned))
    return `it pays only with the filter ${filter}, and it is a guess that it has those columns. Pass --schema`;
  if (hasCteOptions(spark)) return undefined;
  if (statement.kind === 'CreateView' && statement.scope === 'permanent')
    return 'the form would make a stored view non-deterministic, which some of the queries that read it may not allow';
  if (planned.changesGuessedTable)
    return 'its target is guessed, and an Iceberg table would refuse the form as non-deterministic. Pass --schema';
  return undefined;
}
