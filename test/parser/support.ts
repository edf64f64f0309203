import { parseStatement, splitStatements } from '../../src/parser/parse.js';

export function parseAll(text, options = {}) {
  return splitStatements({ name: 'q.sql', text }).map((span) => parseStatement(span, options));
}

export function parseOne(text, options = {}) {
  const statements = parseAll(text, options);
  expect(statements).toHaveLength(1);
  return statements[0];
}

export function parseError(text, options = {}) {
  try {
    parseAll(text, options);
  } catch (error) {
    return error;
  }
  throw new Error(`This parses: ${text}`);
}
