import type { DocumentFormat } from '../formats/document.js';

/** The values of --format that give one document. Each is loaded only when it is asked for. */
const LOADERS: Readonly<Record<string, () => Promise<DocumentFormat>>> = {
  markdown: async () => (await import('../formats/markdown/index.js')).markdown,
  sarif: async () => (await import('../formats/sarif/index.js')).sarif,
  html: async () => (await import('../formats/html/index.js')).html(),
};

export const DOCUMENT_FORMATS = Object.keys(LOADERS);

export const documentFormat = async (name = 'text'): Promise<DocumentFormat | undefined> => LOADERS[name]?.();
