// What a file does to a session, in order, whichever language it is written in.
import type { Span } from '../support/source.js';

/** Any number of statements. The end of the span ends the last. */
export interface SqlStep {
  readonly kind: 'sql';
  readonly span: Span;
  /** It only prepares for a later statement, so it has a result only if it fails. */
  readonly quiet?: boolean;
}

/** `%run`: another notebook runs in the same session. `path` is as written. */
export interface RunStep {
  readonly kind: 'run';
  readonly path: string;
  /** That notebook's, once the project has found it. */
  readonly steps?: readonly Step[];
  readonly span: Span;
}

/** A widget that a program declares, with its default. */
export interface WidgetStep {
  readonly kind: 'widget';
  readonly name: string;
  readonly value: string;
  readonly span: Span;
}

/** A program registers a DataFrame as a temporary view. `query` is its SQL, where that is all there is to it. */
export interface FrameStep {
  readonly kind: 'frame';
  readonly name: string;
  readonly global: boolean;
  readonly query?: Span | undefined;
  readonly span: Span;
}

/** A program changes a Spark setting. */
export interface SettingStep {
  readonly kind: 'setting';
  readonly key: string;
  readonly value: string;
  readonly span: Span;
}

/** SQL that is there but cannot be read, such as a string that is built at run time. */
export interface UnreadStep {
  readonly kind: 'unread';
  readonly reason: string;
  readonly span: Span;
}

export type Step = SqlStep | RunStep | WidgetStep | FrameStep | SettingStep | UnreadStep;
