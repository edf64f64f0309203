import type { JSX } from 'preact';
import type { Remark } from '../data.js';

/** A message may start with a name, whose case must stay. These words are none. */
const PLAIN_START = /^(its?|there|only|once|build|the|this|an?|each|every|both|no|not|computed|worth|better) /;

export function sentence(text: string): string {
  const capital = PLAIN_START.test(text) ? text.charAt(0).toUpperCase() + text.slice(1) : text;
  return /[.:!?]$|\n/.test(text) ? capital : `${capital}.`;
}

export function RemarkHead({ remark: { label, tone, subject, size } }: { remark: Remark }): JSX.Element {
  return (
    <span class="head">
      <span class={`label ${tone}`}>{label}</span>
      {subject !== undefined && <span class="subject">{subject}</span>}
      {size && <span class="size">{size}</span>}
    </span>
  );
}
