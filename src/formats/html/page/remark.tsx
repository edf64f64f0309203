import type { JSX } from 'preact';
import type { Remark } from '../data.js';

export const sentence = (text: string): string => (/[.:!?]$|\n/.test(text) ? text : `${text}.`);

export function RemarkHead({ remark: { label, tone, subject, size } }: { remark: Remark }): JSX.Element {
  return (
    <span class="head">
      <span class={`label ${tone}`}>{label}</span>
      {subject !== undefined && <span class="subject">{subject}</span>}
      {size && <span class="size">{size}</span>}
    </span>
  );
}
