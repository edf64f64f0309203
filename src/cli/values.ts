// The values of options, which flags and the config file spell alike.
import { FINDING_RULES, type FindingRule } from '../report/result.js';
import { SqlError } from '../support/errors.js';
import { parseBytes } from '../support/settings/setting.js';
import { didYouMean } from '../support/suggest.js';

export function usageError(message: string): SqlError {
  return new SqlError('INVALID_USAGE', message);
}

/** Splits `KEY=VALUE` at its first equals sign. */
export function pair(flag: string, text: string): [string, string] {
  const split = text.indexOf('=');
  if (split < 1) throw usageError(`${flag} takes NAME=VALUE, not '${text}'.`);
  return [text.slice(0, split).trim(), text.slice(split + 1)];
}

/** As Spark's sizes, and also with a fraction: `1.5GB`. */
export function size(table: string, text: string): bigint {
  const [, whole = '', fraction = '', unit = ''] = /^\s*(\d+)(?:\.(\d+))?\s*([a-z]*)\s*$/i.exec(text) ?? [];
  const bytes = parseBytes(whole + fraction + unit);
  if (bytes === undefined) throw usageError(`The size of ${table} must be like 500, 64KB or 1.5GB, not '${text}'.`);
  return bytes / 10n ** BigInt(fraction.length);
}

const MOST_JOBS = 64;

export function threadCount(text: string): number {
  const count = Number(text);
  if (Number.isInteger(count) && count >= 1 && count <= MOST_JOBS) return count;
  throw usageError(`--jobs takes a whole number from 1 to ${MOST_JOBS}, not '${text}'.`);
}

export function commaList(text: string): string[] {
  return text
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
}

/** `all` stands for every rule. */
export function findingRules(names: readonly string[]): FindingRule[] {
  return names.flatMap((name) => {
    const rules = FINDING_RULES.filter((rule) => rule === name || name === 'all');
    if (rules.length > 0) return rules;
    throw usageError(
      `There is no finding '${name}'.${didYouMean(name, FINDING_RULES) || ` There are: ${FINDING_RULES.join(', ')}.`}`,
    );
  });
}

/** ISO 8601. With no zone it is UTC, whatever the machine's own. */
export function moment(text: string): Date {
  const [, day, time = '00:00', zone = 'Z'] =
    /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?))?(Z|[+-]\d\d:\d\d)?$/.exec(text.trim()) ?? [];
  const date = new Date(`${day}T${time}${zone}`);
  // Date would roll 30 February over into March.
  if (Number.isNaN(date.getTime()) || !new Date(`${day}`).toISOString().startsWith(`${day}`)) {
    throw usageError(`The clock must be like 2026-03-01 or 2026-03-01T09:30:00Z, not '${text}'.`);
  }
  return date;
}
