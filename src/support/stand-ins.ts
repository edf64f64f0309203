// How a variable with no value is spelled and declared, wherever it stands.

/** The one spelling of a variable in a name, so that `$db.t` and `IDENTIFIER(:db || '.t')` are the same table. */
export function standInName(variable: string): string {
  return `\${${variable}}`;
}

/** The variable that makes up the whole of a name. */
export function variableNamed(name: string): string | undefined {
  return /^\$\{([^\s}]+)\}$/.exec(name)?.[1];
}

export const AS_CONSTANT = 'is planned as an unknown constant';

const lackOf = (variable: string): string => `The variable ${variable} has no value`;

/** The assumption for a variable. `treatment` says what became of it. A `?` is named by its position, as in `?1`. */
export function standInNote(variable: string, treatment: string): string {
  return variable.startsWith('?')
    ? `The parameter ${variable} has no value, and ${treatment}. To give it one, name it, as in :day.`
    : `${lackOf(variable)}, and ${treatment}. Pass --var ${variable}=VALUE.`;
}

/** Whether these assumptions say that a stand-in took the variable's place. */
export function hasNoValue(variable: string, assumptions: readonly { readonly message: string }[]): boolean {
  return assumptions.some(({ message }) => message.startsWith(lackOf(variable)));
}

export function digestOf(text: string): bigint {
  return [...text].reduce((hash, letter) => (hash * 1_000_003n + BigInt(letter.charCodeAt(0))) % (2n ** 61n - 1n), 0n);
}

/** For where a plan cannot do without a number. It is large enough to rule nothing out, and varies with the name. */
export function sampleCount(text: string): number {
  return 100 + Number(digestOf(text) % 887n);
}
