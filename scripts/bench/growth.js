// Times statements that are large in one way each, and some again at a tenth of the size.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { doublingChain, LARGE_INPUTS } from './large-inputs.js';
import { command, median, ms, printTable } from './measure.js';

export function growth(folder) {
  const timeOf = (sql, status) => {
    writeFileSync(join(folder, 'input.sql'), sql);
    return median(command([join(folder, 'input.sql')]), 3, status);
  };
  const row = (name, time, tenth) => [name, ms(time), tenth ? ms(tenth) : '-', tenth ? (time / tenth).toFixed(1) : '-'];
  printTable([
    ['Input', 'Time', 'At a tenth', 'Ratio'],
    ...LARGE_INPUTS.map(({ name, size, sql, grows }) =>
      row(`${size} ${name}`, timeOf(sql(size)), grows && timeOf(sql(size / 10))),
    ),
    row('60 doubling CTEs (counts only)', timeOf(doublingChain(60), 2)),
  ]);
}
