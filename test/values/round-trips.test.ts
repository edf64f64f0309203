import fc from 'fast-check';
import { civilOf, dateText, daysOf } from '../../src/types/datetime.js';
import { parseDate } from '../../src/types/datetime-parse.js';
import { doubleText, floatText } from '../../src/types/floating-text.js';

const check = (arbitrary, test) => fc.assert(fc.property(arbitrary, test), { seed: 1, numRuns: 500 });

test('the calendar agrees with Date wherever that reaches', () => {
  check(fc.integer({ min: -1e8, max: 1e8 }), (days) => {
    const date = new Date(days * 86_400_000);
    const { year, month, day } = civilOf(days);
    expect([year, month, day]).toEqual([date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate()]);
    expect(daysOf(year, month, day)).toBe(days);
  });
});

test('every date reads back from its text', () => {
  check(fc.integer(), (days) => {
    expect(parseDate(dateText(days))).toBe(days);
  });
});

test('every double and float reads back from its text', () => {
  check(fc.double(), (value) => {
    expect(Number(doubleText(value))).toBe(value);
  });
  check(fc.float(), (value) => {
    expect(Math.fround(Number(floatText(value)))).toBe(value);
  });
});
