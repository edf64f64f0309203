import { literal } from '../../ir/build.js';
import type { CallOptions } from '../../ir/expression.js';
import { SqlError } from '../../support/errors.js';
import { BOOLEAN, STRING } from '../../types/data-type.js';
import type { Value } from '../../types/value.js';
import type { CallValues } from '../table/call-values.js';
import { invoked, staticInvoke } from '../table/invoke.js';
import type { Args, FunctionTable, ScalarRow, ScalarTraits } from '../table/row.js';

/** The generic syntax of RFC 3986. The URL class would normalize what Spark returns as it stands. */
const URI =
  /^(?:(?<PROTOCOL>[a-z][a-z\d+.-]*):)?(?:\/\/(?<AUTHORITY>(?:(?<USERINFO>[^/?#@]*)@)?(?<HOST>\[[^\]]*\]|[^/?#:]*)[^/?#]*))?(?<FILE>(?<PATH>[^?#]*)(?:\?(?<QUERY>[^#]*))?)(?:#(?<REF>.*))?$/i;

function urlPart(a: CallValues): Value {
  const groups = /[\s"<>\\^`{|}]|%(?![\da-f]{2})/i.test(a.text(0)) ? undefined : URI.exec(a.text(0))?.groups;
  if (!groups && a.call.options?.strict) throw new SqlError('INVALID_URL', `'${a.text(0)}' is not a URL.`);
  const part = groups?.[a.text(1)] ?? null;
  if (a.count === 2) return part;
  const prefix = `${a.text(2)}=`;
  const pairs = a.text(1) === 'QUERY' ? part?.split('&') : undefined;
  return pairs?.find((pair) => pair.startsWith(prefix))?.slice(prefix.length) ?? null;
}

/** The evaluator that plans print holds the arguments that are literals. */
function evaluatorState(args: Args, strict: boolean): CallOptions {
  const literals = [args[0], args[1], args[2]].map((arg) => (arg?.kind === 'Literal' ? arg.value : null));
  return { literals: literals.map(String).join(), strict };
}

function urlParser(mayFail: boolean, traits?: ScalarTraits): ScalarRow {
  return invoked('string, pattern, pattern?', STRING, 'invoke(ParseUrlEvaluator($literals,$strict).evaluate($*))', {
    options: (args, scope) => evaluatorState(args, mayFail && scope.ansi),
    value: urlPart,
    ...traits,
  });
}

function decoder(strict: boolean, traits?: ScalarTraits): ScalarRow {
  return staticInvoke('string', STRING, 'UrlCodec.decode', {
    passes: (args) => [...args, literal(strict, BOOLEAN)],
    value(a) {
      if (!/%(?![\da-f]{2})/i.test(a.text(0))) {
        const bytes = (run: string): string => Buffer.from(run.replaceAll('%', ''), 'hex').toString();
        return a
          .text(0)
          .replaceAll('+', ' ')
          .replace(/(%..)+/g, bytes);
      }
      if (strict) throw new SqlError('CANNOT_DECODE_URL', `'${a.text(0)}' has a malformed escape.`);
      return null;
    },
    ...traits,
  });
}

export const urlsTable = (): FunctionTable => ({
  parse_url: urlParser(true, { extra: '$strict' }),
  try_parse_url: urlParser(false),
  url_encode: staticInvoke('string', STRING, 'UrlCodec.encode', {
    value: (a) => `${new URLSearchParams([['', a.text(0)]])}`.slice(1),
  }),
  url_decode: decoder(true, { extra: 'true' }),
  try_url_decode: decoder(false),
});
