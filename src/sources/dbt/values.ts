// dbt keeps a config as its user wrote it, so a value may have any type. One that does not fit counts as absent.
import { isRecord } from '../../support/collections.js';
import type { Json } from '../../support/json.js';

export function textAt(json: Json | undefined, key: string): string | undefined {
  const value = json?.optional(key)?.value;
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** A list of strings, or one string alone. */
export function textsAt(json: Json | undefined, key: string): string[] {
  return [json?.optional(key)?.value].flat().filter((item): item is string => typeof item === 'string' && item !== '');
}

export function isSet(json: Json | undefined, key: string): boolean {
  return `${json?.optional(key)?.value}`.toLowerCase() === 'true';
}

export function entriesAt(json: Json | undefined, key: string): [string, Json][] {
  const member = json?.optional(key);
  return member && isRecord(member.value) ? member.entries() : [];
}
