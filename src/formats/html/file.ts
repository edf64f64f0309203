// The HTML file. Users' text enters it only as JSON, which the script shows through text nodes.
import { createHash } from 'node:crypto';
import { gunzipSync, gzipSync } from 'node:zlib';
import { inert } from '../../support/text.js';
import { DATA_ID, type PageData, type StatementData } from './data.js';
import { notices, script, style } from './generated.js';

const json = (data: PageData | StatementData): string =>
  JSON.stringify(data, (_, value: unknown) => (typeof value === 'string' ? inert(value) : value));

export const pack = (statement: StatementData): string => gzipSync(json(statement)).toString('base64');

export const unpack = (packed: string): StatementData =>
  JSON.parse(gunzipSync(Buffer.from(packed, 'base64')).toString());

const hashOf = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

export function htmlFile(data: PageData): string {
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf(script)}`,
    `style-src ${hashOf(style)}`,
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ];
  // With no icon of its own, a browser asks the server for one.
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>cte-explain</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<noscript>This page draws the plans with JavaScript. It needs no network.</noscript>
<script type="application/json" id="${DATA_ID}">${json(data).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
<!--
The script holds these libraries.

${notices}
-->
</body>
</html>
`;
}
