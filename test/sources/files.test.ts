import { symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { sqlFilesUnder } from '../../src/sources/sql-files.js';
import { decodeSource, readSource } from '../../src/sources/text-file.js';
import { folderWith } from '../support/folder.js';

const coded = (condition) => expect.objectContaining({ condition });

describe('text files', () => {
  test('lose a byte-order mark', () => {
    expect(decodeSource('q', Buffer.from('\ufeffSELECT é')).text).toBe('SELECT é');
  });

  test('may be UTF-16 in either byte order', () => {
    const bytes = Buffer.from('\ufeffSELECT é', 'utf16le');
    expect(decodeSource('q', bytes).text).toBe('SELECT é');
    expect(decodeSource('q', bytes.swap16()).text).toBe('SELECT é');
  });

  test('may have a stray byte', () => {
    expect(decodeSource('q', Buffer.from('-- caf\xe9\nSELECT 1', 'latin1')).text).toBe('-- caf\ufffd\nSELECT 1');
  });

  test('may reach the size limit but not pass it', () => {
    const path = join(folderWith({ 'q.sql': 'x'.repeat(200_000) }), 'q.sql');
    expect(readSource(path, 200_000).text).toHaveLength(200_000);
    expect(() => readSource(path, 199_999)).toThrow(coded('FILE_TOO_LARGE'));
  });

  test('that cannot be read give coded errors', () => {
    const folder = folderWith({});
    expect(() => readSource(join(folder, 'none.sql'))).toThrow(coded('PATH_NOT_FOUND'));
    expect(() => readSource(folder)).toThrow(coded('FAILED_READ_FILE'));
  });
});

test('the search for SQL files sorts, skips hidden folders, and survives looping and broken links', () => {
  const folder = folderWith({ 'b.SQL': '', 'a/c.sql': '', 'a/d.txt': '', '.git/e.sql': '', 'node_modules/f.sql': '' });
  symlinkSync(folder, join(folder, 'a/up'));
  symlinkSync('self.sql', join(folder, 'self.sql'));
  symlinkSync('gone', join(folder, 'broken.sql'));
  expect(sqlFilesUnder(folder).map((path) => relative(folder, path))).toEqual(['a/c.sql', 'b.SQL']);
});
