// dbt writes the id and the start of each run into the SQL of models that ask for them. They are replaced before
// planning, since a plan may hold them in any form. Each stand-in is as long as what it replaces, so no position moves.
import { statSync } from 'node:fs';
import type { Source } from '../../support/source.js';
import type { CompiledFile } from './compiled-files.js';

const UUID = /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/g;
const MOMENT =
  /(?<![\d.])(20\d\d)([-/]?)(0[1-9]|1[0-2])\2([0-3]\d)(?:([ T_]?\d\d:?\d\d(?::?\d\d(?:\.\d+)?)?)([+-]\d\d:\d\d)?)?(?!\d)/g;
const DAY = 86_400_000;
const STEADY_DAY = Date.UTC(2030, 0, 1);
const MOST_DAYS_BACK = 3700;

function withSteadyIds(text: string, { invocationId }: CompiledFile, written: string | undefined): string {
  const isAsked = written?.includes('invocation_id') ?? true;
  return text.replace(UUID, (id) =>
    id === invocationId || (isAsked && !written?.includes(id)) ? '00000000-0000-4000-8000-000000000000' : id,
  );
}

function withSteadyMoments(text: string, started: number, written: string | undefined): string {
  const isAsked = written?.includes('run_started_at') ?? false;
  const hasArithmetic = isAsked && written?.includes('timedelta');
  const runDay = Math.floor(started / DAY) * DAY;
  return text.replace(MOMENT, (moment, year, dash, month, day, time = '', zone = '') => {
    const days = (Date.UTC(year, month - 1, day) - runDay) / DAY;
    // Another time zone may put the run on the day before or after.
    const isNear = Math.abs(days) <= (hasArithmetic ? MOST_DAYS_BACK : 1);
    const isExact = /\.\d{6}$/.test(time) && (isAsked || written === undefined || days === 0);
    if (written?.includes(moment) || !(isExact || (isAsked && isNear))) return moment;
    const date = new Date(STEADY_DAY + (hasArithmetic && isNear ? days * DAY : 0)).toISOString().slice(0, 10);
    return date.replaceAll('-', dash) + (time + zone).replace(/\d/g, '0');
  });
}

/** The compiled SQL as every run would give it. What people wrote, in the template or a variable, stays. */
export function withoutRunStamps(source: Source, file: CompiledFile): Source {
  if (source.text.search(UUID) < 0 && source.text.search(MOMENT) < 0) return source;
  const written = file.written();
  const recorded = Date.parse(file.startedAt ?? '');
  const holdsRun = file.isFresh || source.text.includes(file.startedAt?.slice(0, 10) ?? '\0');
  const started = (holdsRun && recorded) || statSync(source.name, { throwIfNoEntry: false })?.mtimeMs || recorded;
  return { ...source, text: withSteadyMoments(withSteadyIds(source.text, file, written), started, written) };
}
