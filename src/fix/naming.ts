// Turns a view that is read twice, or a query that is written twice, into one CTE, which can then be shared.

import { viewUseOf } from '../cte/views.js';
import { outputOf } from '../ir/schema.js';
import { forEachWithSubqueries } from '../ir/subqueries.js';
import type { Token } from '../parser/lexer.js';
import { tokensOf } from '../parser/split.js';
import { placeAt } from '../report/place.js';
import type { ViewResult } from '../report/result.js';
import { encloses, twinsIn, type WrittenQuery } from '../report/twins.js';
import { ephemeralNamed } from '../sources/dbt/ephemerals.js';
import { at } from '../support/collections.js';
import { quoteIfNeeded } from '../support/names.js';
import { focusOf, inHost, type Span, spanKey, spanText } from '../support/source.js';
import type { Query, TableFunction, TableName } from '../syntax/query.js';
import { visitQuery } from '../syntax/walk.js';
import { holdsFilledText } from './obstacles.js';
import { type Refusal, refusalBy, type Subject } from './proposals.js';
import { type Part, put, type Splice } from './splice.js';
import type { OwnCte, PlannedStatement } from './statements.js';
import { casedLike, keyOf, keysOf } from './tokens.js';

export interface Naming extends Subject {
  /** The name of the CTE that the copies then read. */
  readonly cte: string;
  readonly copies: number;
  /** They are mentions of a view, and not its query. */
  readonly isRead?: boolean;
  readonly splices: readonly Splice[];
}

/** The statement's text, as the place for a new CTE. */
class Layout {
  private readonly tokens: readonly Token[];

  constructor(private readonly statement: PlannedStatement) {
    this.tokens = tokensOf(statement.query.span);
  }

  cased(sql: string): string {
    return casedLike(this.tokens, sql);
  }

  /** A name that the statement does not use for anything. */
  freshName(stem: string): string {
    const taken = new Set(this.tokens.map(({ text }) => text.replaceAll('`', '').toLowerCase()));
    const base = `${/^[a-z]\w*$/i.test(stem) ? stem : 'subquery'}_once`;
    for (let number = 1; ; number++) {
      const name = number === 1 ? base : `${base}_${number}`;
      if (!taken.has(name.toLowerCase())) return name;
    }
  }

  /** A copy of one of the statement's own line breaks, and the indentation of the line at `offset`. */
  private newLine(offset: number): Part[] {
    const { source, start, end } = this.statement.span;
    const breaks = [...source.text.slice(start, end).matchAll(/\r\n?|\n/g)];
    const near = breaks.find(({ index }) => start + index >= offset) ?? breaks.at(-1);
    if (!near) return [' '];
    const line =
      source.text
        .slice(0, offset)
        .split(/[\r\n]/)
        .at(-1) ?? '';
    return [{ start: start + near.index, end: start + near.index + near[0].length }, /^[ \t]*/.exec(line)?.[0] ?? ''];
  }

  /** A query of several lines stands on lines of its own, indented as it was. */
  private moved(query: Span, definedAt: number): Part[] {
    if (!/[\r\n]/.test(spanText(query))) return [query];
    return [...this.newLine(query.start), query, ...this.newLine(definedAt)];
  }

  /** Makes a CTE of the text of `firstUse`, late enough in the outermost WITH to see all that it saw there. */
  define(name: string, prefix: string, firstUse: Span): Splice {
    const { query } = this.statement;
    const main = query.kind === 'Insert' || query.kind === 'InsertDirectory' ? query.child : query;
    const definition = ({ start }: Span): Part[] => [
      `${name} ${this.cased(`AS (${prefix}`)}`,
      ...this.moved(firstUse, start),
      ')',
    ];
    const before = ({ start }: Span, ...parts: Part[]): Splice =>
      put({ start, end: start + 1 }, ...parts, ...this.newLine(start), { start, end: start + 1 });
    if (main.kind !== 'WithQuery') return before(main.span, `${this.cased('WITH')} `, ...definition(main.span));
    const reader = main.ctes.find(({ span }) => encloses(span, firstUse));
    if (reader) return before(reader.span, ...definition(reader.span), ',');
    const last = at(main.ctes, -1).span;
    return put({ start: last.end - 1, end: last.end }, '),', ...this.newLine(last.start), ...definition(last));
  }
}

const textKey = (span: Span): string => tokensOf(span).map(keyOf).join(' ');
/** Also in the program or template, where two variables may have had one value in this run. */
const isWrittenAlike = (a: Span, b: Span): boolean =>
  textKey(a) === textKey(b) && `${keysOf(spanText(inHost(a)))}` === `${keysOf(spanText(inHost(b)))}`;

interface Mention {
  readonly node: TableName | TableFunction;
  readonly hasAlias: boolean;
}

/** In the order of the text. */
function mentionsIn(query: Query, isWanted: (node: Mention['node']) => boolean): Mention[] {
  const [mentions, aliased]: [Mention[], Set<Query>] = [[], new Set()];
  visitQuery(query, {
    query(node) {
      if (node.kind === 'AliasedQuery') aliased.add(node.child);
      if ((node.kind === 'TableName' || node.kind === 'TableFunction') && isWanted(node))
        mentions.push({ node, hasAlias: aliased.has(node) });
    },
  });
  return mentions.sort((a, b) => a.node.span.start - b.node.span.start);
}

const MAY_DIFFER = 'its copies are written differently, and only a guess or the value of a variable makes them equal';

/** Has the mentions of a view read one CTE, which reads the view. `alias` is for those that have none. */
function readingOnce(
  subject: Subject,
  stem: string,
  alias: string | undefined,
  mentions: readonly Mention[],
  statement: PlannedStatement,
): Naming | Refusal {
  const first = mentions[0]?.node.span;
  if (!first || mentions.length < 2)
    return { ...subject, reason: 'it is read inside other views, where a CTE of this statement cannot take its place' };
  const isFilled = mentions.some(({ node }) => holdsFilledText(node.span));
  if (isFilled && !mentions.every(({ node }) => isWrittenAlike(first, node.span)))
    return { ...subject, reason: MAY_DIFFER };
  const layout = new Layout(statement);
  const cte = layout.freshName(stem);
  const aliased = alias === undefined ? cte : `${cte} ${layout.cased('AS')} ${quoteIfNeeded(alias)}`;
  const splices = [
    layout.define(cte, 'SELECT * FROM ', first),
    ...mentions.map(({ node, hasAlias }) => put(node.span, hasAlias ? cte : aliased)),
  ];
  return { ...subject, cte, copies: mentions.length, isRead: true, splices };
}

function viewNaming({ name, whatIf }: ViewResult, statement: PlannedStatement): Naming | Refusal | undefined {
  if (!whatIf) return undefined;
  const uses = new Map<string, number>();
  forEachWithSubqueries(statement.plan, (node) => {
    const use = viewUseOf(node);
    if (use?.name === name) uses.set(spanKey(focusOf(use.reference)), use.id);
  });
  const idOf = (node: Query): number | undefined => uses.get(spanKey(focusOf(node.span)));
  const all = mentionsIn(statement.query, (node) => idOf(node) !== undefined);
  const first = all[0]?.node;
  const subject = { name, place: placeAt(first?.span ?? statement.span) };
  if (!whatIf.recommended) return refusalBy(whatIf, subject);
  // The calls of a function with other arguments are another view.
  const mentions = all.filter(({ node }) => first && idOf(node) === idOf(first));
  const own = first?.name.at(-1) ?? name;
  return readingOnce(subject, own, own.includes('$') ? undefined : own, mentions, statement);
}

/** dbt writes the CTE of an ephemeral model, so it is read through one of the model's own, like a view. */
function ephemeralNaming({ clause, result }: OwnCte, statement: PlannedStatement): Naming | Refusal | undefined {
  const name = ephemeralNamed(clause.name);
  if (name === undefined || !result.whatIf?.recommended) return undefined;
  const mentions = mentionsIn(statement.query, (node) => `${node.name}` === clause.name);
  const place = placeAt(mentions[0]?.node.span ?? statement.span);
  // The WITH is then dbt's too, and the source file has no place for a CTE.
  if (statement.query.kind === 'WithQuery' && statement.query.ctes.every((cte) => ephemeralNamed(cte.name)))
    return {
      name,
      place,
      reason: `it can be shared once the model reads it through a CTE of its own: WITH ${name} AS (SELECT * FROM {{ ref('${name}') }})`,
    };
  return readingOnce({ name, place }, name, undefined, mentions, statement);
}

/** One of several equal queries. */
interface Copy {
  /** Without its parentheses, name and column list. */
  readonly span: Span;
  readonly name: string;
  readonly isCte: boolean;
  readonly hasColumnList: boolean;
  /** Absent where nothing reads its columns by the names that its query gives them. */
  readonly columns: readonly string[] | undefined;
}

function copyAt({ span, bodies }: WrittenQuery, query: Query): Copy | undefined {
  const columns = outputOf(at(bodies, 0)).map(({ name }) => name);
  let copy: Copy | undefined;
  const note = (place: Span, inner: Query, name: string, list: readonly string[] | undefined, isCte = false): void => {
    if (!encloses(place, span) || !encloses(span, place)) return;
    const hasColumnList = Boolean(list?.length);
    copy = { span: inner.span, name, isCte, hasColumnList, columns: list && !hasColumnList ? columns : undefined };
  };
  visitQuery(query, {
    query(node) {
      if (node.kind === 'AliasedQuery') note(node.span, node.child, node.name, node.columns);
      if (node.kind === 'WithQuery')
        for (const cte of node.ctes) note(cte.span, cte.query, cte.name, cte.columns, true);
    },
    expr(e) {
      if (e.kind === 'ScalarQuery' || e.kind === 'InQuery') note(e.span, e.query, '', undefined);
    },
  });
  return copy;
}

function commentsIn(span: Span): string[] {
  const tokens = tokensOf(span);
  return tokens.flatMap(({ end }, index) => span.source.text.slice(end, tokens[index + 1]?.start ?? end).trim() || []);
}

function twinNaming(twins: readonly WrittenQuery[], statement: PlannedStatement): Naming | Refusal {
  const copies = twins.flatMap((twin) => copyAt(twin, statement.query) ?? []);
  const subject = { name: at(twins, 0).name ?? 'subquery', place: placeAt(copies[0]?.span ?? statement.span) };
  const refusal = (reason: string): Refusal => ({ ...subject, reason });
  const [first, ...others] = copies;
  if (twins.some(({ correlated }) => correlated)) return refusal('it reads a column of an outer query');
  if (!first || others.length === 0)
    return refusal('its copies are not queries of this statement that a CTE can replace');
  const mayDiffer = statement.isGuessed || copies.some(({ span }) => holdsFilledText(span));
  if (mayDiffer && !others.every(({ span }) => isWrittenAlike(first.span, span))) return refusal(MAY_DIFFER);
  const comments = commentsIn(first.span);
  if (others.some(({ span }) => commentsIn(span).some((comment) => !comments.includes(comment))))
    return refusal('a later copy has comments of its own, which would be lost with it');

  const layout = new Layout(statement);
  const cte = first.isCte ? first.name : layout.freshName(first.name);
  const reading = ({ span, columns }: Copy): Splice => {
    const isAlike = textKey(span) === textKey(first.span) && !(first.isCte && first.hasColumnList);
    const keepsNames = !columns || isAlike || JSON.stringify(columns) === JSON.stringify(first.columns);
    const name = quoteIfNeeded(cte);
    const alias = keepsNames ? '' : ` ${layout.cased('AS')} ${name}(${columns.map(quoteIfNeeded).join(', ')})`;
    return put(span, layout.cased('SELECT * FROM ') + name + alias);
  };
  const splices = first.isCte ? others.map(reading) : [layout.define(cte, '', first.span), ...copies.map(reading)];
  return { ...subject, cte, copies: copies.length, splices };
}

/** For the views and the equal queries that the report says are computed again. */
export function namingsFor(statement: PlannedStatement): (Naming | Refusal)[] {
  const { views = [], findings = [] } = statement.outcome;
  const repeated = findings.filter(({ rule }) => rule === 'repeated-work');
  const twins = (repeated.length > 0 ? twinsIn(statement.plan, statement.declarations) : []).filter((places) =>
    repeated.some((finding) => `${finding.places?.map(({ line }) => line)}` === `${places.map(lineOf)}`),
  );
  return [
    ...views.flatMap((view) => viewNaming(view, statement) ?? []),
    ...statement.ctes.flatMap((cte) => ephemeralNaming(cte, statement) ?? []),
    ...twins.map((places) => twinNaming(places, statement)),
  ];
}

const lineOf = ({ span }: WrittenQuery): number => placeAt(span).line;
