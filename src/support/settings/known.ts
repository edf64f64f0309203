import * as general from './general.js';
import * as optimizer from './optimizer.js';
import type { Setting } from './setting.js';

const ALL: readonly Setting<unknown>[] = [...Object.values(general), ...Object.values(optimizer)];

/** Every setting that is modelled, by key. Validation and docs/settings.md both come from here. */
export const KNOWN_SETTINGS: ReadonlyMap<string, Setting<unknown>> = new Map(
  ALL.map((setting) => [setting.key, setting]),
);
