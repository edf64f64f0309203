import { slashedPath } from '../sources/files.js';
import { partition } from '../support/collections.js';
import type { Input, Inputs } from './inputs.js';
import type { Exclusions } from './spec.js';

/** Leaves out the files that a search found and the patterns match. One that is named outright stays. */
export async function excluding(all: Inputs, { root, patterns }: Exclusions): Promise<Inputs> {
  const { default: ignore } = await import('ignore');
  const rules = ignore({ ignorecase: false, allowRelativePaths: true }).add([...patterns]);
  const isExcluded = (file: string): boolean => rules.ignores(slashedPath(root, file));
  const shown = ({ name, model }: Input): string => model?.project.sourcePath(model.node) ?? name;
  const [excluded, inputs] = partition(
    all.inputs,
    (input) => input.found === true && [input.name, shown(input)].some(isExcluded),
  );
  const skipped = excluded.map((input) => ({ file: shown(input), reason: 'excluded by the config file' }));
  return { ...all, inputs, skipped: [...all.skipped, ...skipped] };
}
