import { compareText } from '../support/collections.js';
import { isFolder, walkFolders } from './files.js';

/** The *.sql files in a folder and below it, sorted. A path that is not a folder stands for itself. */
export function sqlFilesUnder(path: string): string[] {
  if (!isFolder(path)) return [path];
  const found: (readonly string[])[] = [];
  walkFolders(path, (_, { files, folders }) => {
    found.push(files.filter((file) => /\.sql$/i.test(file)));
    return folders;
  });
  return found.flat().sort(compareText);
}
