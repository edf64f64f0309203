// The functions that read the clock. The optimizer replaces each by a constant.

import { literal, stringLiteral } from '../../ir/build.js';
import { TIME_ZONE } from '../../support/settings/general.js';
import { DATE, type DataType, STRING, TIMESTAMP, TIMESTAMP_NTZ } from '../../types/data-type.js';
import { dayOf, MICROS_PER_DAY } from '../../types/datetime.js';
import { floorMod } from '../../types/integers.js';
import { toLocal } from '../../types/time-zone.js';
import { truncateTime } from '../core/cast-value.js';
import { clockReading } from '../core/unknown.js';
import { constantAt, requireRange } from '../table/checks.js';
import { type Args, type CallScope, type FunctionTable, type RowScope, replaced } from '../table/row.js';

const localNow = (scope: RowScope): bigint => toLocal(scope.now, scope.settings.get(TIME_ZONE));

function checkPrecision(args: Args, scope: CallScope): Args {
  requireRange(constantAt(args, 0, scope), 0, 6, scope);
  return args;
}

export const clockTable = (): FunctionTable => ({
  current_date: replaced(
    '',
    (_, scope) => clockReading('current_date()', literal(dayOf(localNow(scope)), DATE), scope),
    {
      synonyms: ['curdate'],
      extra: '$zone',
    },
  ),
  current_timestamp: replaced(
    '',
    (_, scope) => clockReading('current_timestamp()', literal(scope.now, TIMESTAMP), scope),
    { aliases: ['now'] },
  ),
  localtimestamp: replaced(
    '',
    (_, scope) => clockReading('localtimestamp()', literal(localNow(scope), TIMESTAMP_NTZ), scope),
    { extra: '$zone' },
  ),
  current_timezone: replaced('', (_, scope) => stringLiteral(scope.settings.get(TIME_ZONE)), {
    gives: STRING,
    foldable: false,
    // Even in a view it is the session's.
    keeps: [],
  }),
  current_time: replaced(
    'const int?',
    (args, scope) => {
      const precision = Number(constantAt(args, 0, scope));
      const type: DataType = { kind: 'time', precision };
      const time = truncateTime(floorMod(localNow(scope), MICROS_PER_DAY) * 1000n, precision);
      return clockReading(`current_time(${precision})`, literal(time, type), scope);
    },
    { defaults: [6], extra: '$zone', prepare: checkPrecision },
  ),
});
