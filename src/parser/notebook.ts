import type { Source, Span } from '../support/source.js';

const HEADER = /^(--|#|\/\/) Databricks notebook source/;
const SEPARATOR = /^(?:--|#|\/\/) COMMAND -{5,}[ \t]*$/gm;
const MAGIC_PREFIX = /^(?:--|#|\/\/) (?:MAGIC\b|DBTITLE .*|Databricks notebook source.*)/gm;

function blank(text: string): string {
  return text.replace(/[^\r\n]/g, ' ');
}

/** The cell with all that is not SQL turned into spaces. */
function sqlOf(cell: string, sqlByDefault: boolean): string {
  const bare = cell.replace(MAGIC_PREFIX, blank);
  const magic = /^\s*%(\w[\w-]*)/.exec(bare);
  if (!magic) return sqlByDefault ? cell : blank(cell);
  return magic[1] === 'sql' ? blank(magic[0]) + bare.slice(magic[0].length) : blank(cell);
}

/**
 * The cells of a Databricks notebook export, or any other file as a single cell. A notebook's spans point into a copy
 * of the source in which other languages are blanked out, so every position stays as it is in the file.
 */
export function sqlCells(source: Source): Span[] {
  const { text } = source;
  const header = HEADER.exec(text.trimStart());
  const sqlByDefault = !header || header[1] === '--';
  const separators = [...text.matchAll(SEPARATOR)];
  if (!header && separators.length === 0) return [{ source, start: 0, end: text.length }];

  const bounds: { start: number; end: number }[] = [];
  let masked = '';
  for (const separator of [...separators, undefined]) {
    const cell = { start: masked.length, end: separator?.index ?? text.length };
    masked += sqlOf(text.slice(cell.start, cell.end), sqlByDefault) + (separator?.[0] ?? '');
    bounds.push(cell);
  }
  const sql = { ...source, text: masked };
  return bounds.map((cell) => ({ source: sql, ...cell }));
}
