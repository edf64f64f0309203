import type { Result } from '../report/result.js';
import { at, groupBy } from '../support/collections.js';
import { listed, oneLine } from '../support/text.js';

const FEW = 4;

/** The variable, setting or function that a message opens with. */
const SUBJECT = /^(?:The (?:variable|setting) )?(\S+?)(?= (?:is|has) )/;

/** A long list says each thing once, and then names the others of which it holds too. */
export function assumptionLines({ assumptions = [] }: Result): string[] {
  const messages = assumptions.map(({ message }) => oneLine(message));
  if (messages.length <= FEW) return messages;
  const parsed = messages.map((message) => ({ message, subject: SUBJECT.exec(message)?.[1] }));
  const alike = groupBy(parsed, ({ message, subject }) =>
    subject ? message.replace(`${subject} `, '').replace(`--var ${subject}=`, '') : message,
  );
  return Array.from(alike.values(), (same) => {
    const others = same.slice(1).map(({ subject = '' }) => subject);
    return `${at(same, 0).message}${others.length > 0 ? ` Likewise ${listed(others, Infinity)}.` : ''}`;
  });
}
