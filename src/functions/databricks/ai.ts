// Functions that call a model or a web service. The manual does not say which are deterministic. All whose answer may
// differ from one call to the next are taken not to be.
import { typeOf } from '../../ir/schema.js';
import { at } from '../../support/collections.js';
import { type DataType, FLOAT, INT, STRING, VARIANT } from '../../types/data-type.js';
import { isList } from '../../types/value.js';
import { schemaArgument } from '../documents/options.js';
import { constantAt } from '../table/checks.js';
import type { Args, CallScope, FunctionTable, ResultType, ScalarRow } from '../table/row.js';
import { byName, opaque, record } from './model.js';

/** `parameters` maps each name to what it takes; those with a `?` are optional. */
function remote(parameters: Readonly<Record<string, string>>, gives: ResultType): ScalarRow {
  const takes = Object.values(parameters);
  const required = takes.filter((text) => !text.endsWith('?')).length;
  return opaque(takes.join(', '), gives, { ...byName(required, ...Object.keys(parameters)), deterministic: false });
}

function reply(args: Args, scope: CallScope): DataType {
  const isStated = typeof constantAt(args, 2, scope) === 'string';
  // The arguments may have been named, so their places are those after binding.
  const result = isStated ? schemaArgument(2, { ...scope, invocation: { ...scope.invocation, args } }) : STRING;
  return constantAt(args, 3, scope) === false ? record({ result, errorMessage: STRING }) : result;
}

/** The first versions of ai_classify and ai_extract take an array of labels. Later ones take JSON, and give a variant. */
const takesLabels = (args: Args): boolean => typeOf(at(args, 1)).kind === 'array';

function extracted(args: Args, scope: CallScope): DataType {
  const labels = takesLabels(args) ? constantAt(args, 1, scope) : undefined;
  if (labels === undefined || !isList(labels)) return VARIANT;
  return record(Object.fromEntries(labels.map((label) => [`${label}`, STRING])));
}

export const aiTable = (): FunctionTable => ({
  ai_analyze_sentiment: remote({ content: 'string' }, STRING),
  ai_classify: remote({ content: 'any', labels: 'string|array', options: 'any?' }, (args) =>
    takesLabels(args) ? STRING : VARIANT,
  ),
  ai_extract: remote({ content: 'any', schema: 'string|array', options: 'any?' }, extracted),
  ai_fix_grammar: remote({ content: 'string' }, STRING),
  ai_gen: remote({ prompt: 'string' }, STRING),
  ai_generate_text: opaque('string, string, any...', STRING, { deterministic: false }),
  ai_mask: remote({ content: 'string', labels: 'array' }, STRING),
  ai_parse_document: remote({ content: 'binary', options: 'any?' }, VARIANT),
  ai_prep_search: remote({ parsed: 'variant', options: 'any?' }, VARIANT),
  ai_query: remote(
    {
      endpoint: 'string',
      request: 'any',
      returnType: 'any?',
      failOnError: 'any?',
      modelParameters: 'any?',
      responseFormat: 'any?',
      files: 'any?',
    },
    reply,
  ),
  // It compares embeddings, and generates nothing.
  ai_similarity: opaque('string, string', FLOAT, byName(2, 'expr1', 'expr2')),
  ai_summarize: remote({ content: 'string', max_words: 'any?' }, STRING),
  ai_translate: remote({ content: 'string', to_lang: 'string' }, STRING),
  http_request: remote(
    { conn: 'string', method: 'string', path: 'string', headers: 'any?', params: 'any?', json: 'any?' },
    record({ status_code: INT, text: STRING }),
  ),
});
