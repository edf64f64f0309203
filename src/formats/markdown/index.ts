import type { DocumentFormat } from '../document.js';
import { MAX_COMMENT_LENGTH } from './blocks.js';
import { checkComment } from './check-comment.js';
import { RunComment } from './run-comment.js';

export const markdown: DocumentFormat = {
  start: (request) => new RunComment(request),
  check: (run, command) => checkComment(run, command, MAX_COMMENT_LENGTH),
};
