// What the names of columns and tables suggest, since no schema declares keys and many give no sizes.
import type { Table } from '../ir/table.js';
import { wordsOf } from '../support/text.js';

const KEY = /^(\w*id|key|sk|pk)$/;
const ENDS_LIKE_KEY = /(paid|valid|void|hybrid|liquid|fluid|solid|android)$|^(aid|bid|grid|mid)$/;
/** These too tell one entity from another, though they need not be unique. */
const LABEL = /^(number|num|no|nr|email|title|url|hash|token|address|phone|ip|user|sku)$/;
/** People and files have many names. Products, events, shops and the like have few. */
const NAME =
  /^name$|(user|customer|client|member|person|patient|employee|account|first|last|full|display|file|host|domain) ?name$/;
const KIND =
  /^(year|quarter|month|week|day|date|hour|period|country|region|state|status|type|category|tier|channel|platform|currency|paid|valid)$/;
const VERSION =
  /effective|(^| )(valid ?(from|to|until)|(business|system|record|row) (start|end)|version|revision)( |$)/;

const lastWord = (name: string): string => wordsOf(name).at(-1) ?? '';

/** As `purchase_id` and `purchaseid` do. */
export const namesKey = (column: string): boolean =>
  KEY.test(lastWord(column)) && !ENDS_LIKE_KEY.test(lastWord(column));

/** A class of things, or a period, which has few values. */
export const namesKind = (column: string): boolean =>
  wordsOf(column).some((word) => KIND.test(word)) || lastWord(column) === 'group';

/** One of many entities, as `shopper_id` and `email` do and `country_id` does not. */
export const namesIdentifier = (column: string): boolean =>
  !namesKind(column) && (namesKey(column) || LABEL.test(lastWord(column)) || NAME.test(wordsOf(column).join(' ')));

/** What tells an entity's rows apart in a table that keeps its history. */
export const namesVersion = (column: string): boolean => VERSION.test(wordsOf(column).join(' '));

/** Lists of codes, places and the like, as in `reference_data.clinics` or `postcode_lookup`. */
export function namesReferenceData({ name }: Table): boolean {
  const [database, table] = [wordsOf(name.at(-2) ?? ''), wordsOf(name.at(-1) ?? '')];
  return database.includes('reference') || [...database, ...table].some((word) => /^(lookups?|lkp)$/.test(word));
}
