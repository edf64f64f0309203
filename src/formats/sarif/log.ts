// A SARIF 2.1.0 log, with all that GitHub code scanning requires of one.
import type { Log, Notification, Result } from 'sarif';
import manifest from '../../../package.json' with { type: 'json' };
import type { Place } from '../../report/place.js';
import { counted, oneLine } from '../../support/text.js';
import { Locations } from './locations.js';
import { type Level, RULES, type RuleId } from './rules.js';

/** GitHub refuses a run with more. */
const MOST_RESULTS = 25_000;
const MOST_RELATED = 100;

export interface Alert extends Place {
  readonly rule: RuleId;
  readonly level: Level;
  readonly message: string;
  readonly column?: number | undefined;
  readonly length?: number | undefined;
  readonly related?: readonly Place[];
  readonly bytes?: number | undefined;
}

/** In a message, braces would be placeholders and `[text](target)` a link. */
function plain(text: string): { text: string } {
  const escaped = oneLine(text).replace(/[{}]/g, '$&$&');
  return { text: text.includes('](') ? escaped.replace(/[\\[\]]/g, '\\$&') : escaped };
}

function resultOf(alert: Alert, locations: Locations): Result {
  const { rule, level, cell, line, message, related = [], bytes } = alert;
  const relatedLocations = related.slice(0, MOST_RELATED).map((place, id) => ({ id, ...locations.location(place) }));
  return {
    ruleId: rule,
    ruleIndex: RULES.findIndex(({ id }) => id === rule),
    level,
    message: plain(cell === undefined ? message : `cell ${cell}, line ${line}: ${message}`),
    locations: [locations.location(alert)],
    ...(related.length > 0 && { relatedLocations }),
    partialFingerprints: {
      primaryLocationLineHash: locations.hash(alert) + (cell === undefined ? '' : `/${cell}/${line}`),
    },
    ...(bytes !== undefined && { properties: { bytes } }),
  };
}

/** `alerts` come worst first. `notes` say what the run assumed or skipped, and `fault` why it is not whole. */
export function sarifText(alerts: readonly Alert[], notes: readonly string[], fault?: string): string {
  const locations = new Locations();
  const dropped = alerts.length - MOST_RESULTS;
  const notice = (level: Level, text: string): Notification => ({ level, message: plain(text) });
  const toolExecutionNotifications = [
    ...(fault === undefined ? [] : [notice('error', fault)]),
    ...(dropped > 0 ? [notice('warning', `Left out, to fit GitHub's limit: ${counted(dropped, 'result')}.`)] : []),
    ...notes.map((note) => notice('note', note)),
  ];
  const log: Log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: manifest.name, semanticVersion: manifest.version, rules: [...RULES] } },
        invocations: [{ executionSuccessful: fault === undefined, toolExecutionNotifications }],
        columnKind: 'utf16CodeUnits',
        results: alerts.slice(0, MOST_RESULTS).map((alert) => resultOf(alert, locations)),
      },
    ],
  };
  return `${JSON.stringify(log, undefined, 2)}\n`;
}
