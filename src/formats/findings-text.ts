// The findings that are about a place in the statement. Those about a CTE or view stand under it.
import type { ChalkInstance } from 'chalk';
import { placeOf, placeText, subjectOf } from '../report/place.js';
import { sizeText } from '../report/ranking.js';
import type { Result } from '../report/result.js';
import { oneLine } from '../support/text.js';

export function findingSection(result: Result, paint: ChalkInstance): string[] {
  return (result.findings ?? [])
    .filter((finding) => subjectOf(finding) === undefined)
    .flatMap((finding) => {
      const { rule, message, remedy } = finding;
      const size = sizeText(finding);
      return [
        `${paint.yellow(rule)} ${paint.dim(`(${placeText(placeOf(finding, result))})`)}${size ? `  ${size}` : ''}`,
        ...[message, remedy].flatMap((text) => (text ? `  ${oneLine(text)}.` : [])),
      ];
    });
}
