export type * from '../report/result.js';
export { SqlError } from '../support/errors.js';
export type { ExplainMode, ExplainOptions } from './environment.js';
export { Session, type SessionBuilder } from './session.js';
