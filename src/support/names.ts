/** A name as SQL text: in backticks unless it is a plain word. */
export function quoteIfNeeded(name: string): string {
  return /^[A-Za-z_]\w*$/.test(name) ? name : quoteName(name);
}

export function quoteName(name: string): string {
  return `\`${name.replaceAll('`', '``')}\``;
}

export function qualifiedName(parts: readonly string[]): string {
  return parts.map(quoteIfNeeded).join('.');
}

/** A name for a message: in one pair of backticks, or as SQL text where that has its own. */
export function mentioned(parts: readonly string[]): string {
  const text = qualifiedName(parts);
  return text.includes('`') ? text : `\`${text}\``;
}

/** With every part in backticks. */
export const quotedName = (parts: readonly string[]): string => parts.map(quoteName).join('.');

/** What dbt puts before the name of an ephemeral model, to make that of its CTE. */
export const EPHEMERAL_PREFIX = '__dbt__cte__';
