// biome-ignore-all lint/suspicious/noTemplateCurlyInString: this is the syntax of SQL variables
import { parsedText } from '../../src/explain/parsed-text.js';
import { splitStatements } from '../../src/parser/parse.js';
import { positionOf, spanText } from '../../src/support/source.js';
import { parseError, parseOne } from './support.js';

const split = (text) => splitStatements({ name: 'q.sql', text });
const texts = (text) => split(text).map(spanText);
const tree = (text, options) => parsedText(parseOne(text, options).query);

describe('splitting', () => {
  test.each(['', ' \n', ';;', '-- a comment', '/* a; b */', '\uFEFF'])('%j holds no statement', (text) => {
    expect(split(text)).toEqual([]);
  });

  test('a semicolon in quotes, a comment or a function body ends nothing', () => {
    const statements = [
      `SELECT ';', "\\";", \`;\`, r'\\'`,
      'SELECT /* ; /* ; */ ; */ 1 -- ;\n+ 2',
      "CREATE FUNCTION f() AS $$ it's; $$",
    ];
    expect(texts(`${statements.join(';\n')}; -- done`)).toEqual(statements);
  });

  test.each([
    ['a byte-order mark', '\uFEFFSELECT a\nFROM t'],
    ['CRLF', 'SELECT a -- x\r\nFROM t;\r\n'],
    ['CR alone', 'SELECT a -- x\rFROM t'],
    ['tabs and non-breaking spaces', 'SELECT\u00A0a\tFROM\u3000t'],
    ['any letter case', 'sElEcT a fRoM t'],
  ])('%s changes nothing', (_, text) => {
    expect(tree(text)).toBe(tree('SELECT a FROM t'));
  });
});

describe('Databricks notebooks', () => {
  const notebook = (comment, cells) =>
    `${comment} Databricks notebook source\n${cells.join(`\n\n${comment} COMMAND ----------\n\n`)}\n`;

  test('a cell ends a statement, and other languages are skipped', () => {
    const text = notebook('--', [
      'SELECT 1',
      "-- MAGIC %python\n-- MAGIC print('a;",
      '-- DBTITLE 1,Two\nSELECT 2; SELECT 3',
      '%md\nSome text',
    ]);
    expect(texts(text)).toEqual(['SELECT 1', 'SELECT 2', 'SELECT 3']);
    expect(texts(text.replaceAll('\n', '\r\n'))).toEqual(['SELECT 1', 'SELECT 2', 'SELECT 3']);
  });

  test('the SQL cells of a Python notebook keep their positions', () => {
    const spans = split(notebook('#', ["print('x')", '# MAGIC %sql\n# MAGIC SELECT a\n# MAGIC FROM t']));
    expect(spans.map((span) => spanText(span).replace(/\s+/g, ' '))).toEqual(['SELECT a FROM t']);
    expect(positionOf(spans[0])).toEqual({ line: 7, column: 9 });
  });

  test('an unclosed quote spoils its own cell only', () => {
    expect(texts(notebook('--', ["SELECT 'a", 'SELECT 2']))[1]).toBe('SELECT 2');
  });
});

describe('variables', () => {
  const values = new Map([
    ['db', 'a_rather_long_name'],
    ['day', '2024-01-01'],
    ['none', ''],
  ]);
  const options = { substitute: (name) => values.get(name) };

  test('are replaced in names and strings, with or without a namespace', () => {
    expect(tree("SELECT '${day}' FROM ${hivevar:db}.t_${db}${none}", options)).toBe(
      tree("SELECT '2024-01-01' FROM a_rather_long_name.t_a_rather_long_name"),
    );
  });

  test('are left alone in comments', () => {
    expect(tree('SELECT /* ${x} */ 1 -- ${y}\n+ 2', options)).toBe(tree('SELECT 1 + 2'));
  });

  test('an unset one names the flag', () => {
    const error = parseError("SELECT ${db}, 'x${other}'", options);
    expect(error.message).toContain('--var other=');
    expect(spanText(error.span)).toBe('${other}');
  });

  test('an error after one points into the file as written', () => {
    expect(spanText(parseError('SELECT ${db}, ${none} a b oops', options).span)).toBe('oops');
  });

  test('IDENTIFIER takes its name from a parameter', () => {
    const constantText = (e) => (e.name === 'db' ? 'shop' : undefined);
    expect(tree("SELECT * FROM IDENTIFIER(:db || '.`a b`')", { constantText })).toBe(tree('SELECT * FROM shop.`a b`'));
    expect(parseError('SELECT * FROM IDENTIFIER(:other)', { constantText }).message).toContain('--var other=');
  });
});
