// Rewrites the table in docs/settings.md from the settings that the program itself validates. Build first.
import { readFileSync, writeFileSync } from 'node:fs';
import { KNOWN_SETTINGS } from '../dist/index.js';

const path = new URL('../docs/settings.md', import.meta.url);
const rows = [...KNOWN_SETTINGS.values()].map(
  ({ key, defaultText, doc }) => `| \`${key}\` | ${defaultText && `\`${defaultText}\``} | ${doc} |\n`,
);
writeFileSync(
  path,
  readFileSync(path, 'utf8').replace(/(?<=\|---\|---\|---\|\n).*/s, () => rows.sort().join('')),
);
