import type { ChalkInstance } from 'chalk';
import type { Result } from '../report/result.js';
import { inert } from '../support/text.js';
import { markedPlan } from './plan-margin.js';
import { reportSections } from './report-text.js';

export interface TextStyle {
  readonly only?: 'plan' | 'report' | undefined;
  /** The plan alone keeps Spark's very bytes, control characters included. */
  readonly raw: boolean;
  readonly paint: ChalkInstance;
  /** Of the terminal. The report is fitted to it, and the plan is not. */
  readonly width?: number | undefined;
}

/** One statement's trace, plan and report. */
export function resultText(result: Result, { only, raw, paint, width }: TextStyle): string {
  const trace = inert((result.trace ?? []).map((step) => `--- ${step.rule}\n${step.plan}`).join(''));
  if (only === 'plan') return trace + (raw ? (result.explain ?? '') : inert(result.explain ?? ''));
  const plan = only === 'report' || !result.explain ? [] : [markedPlan(result, paint)];
  const report = result.error && !result.ctes ? [] : reportSections(result, paint, width);
  return trace + [...plan, ...report].join('\n');
}
