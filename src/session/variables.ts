import type { Variable } from '../catalog/entries.js';
import { Registry } from '../catalog/registry.js';
import { literal, stringLiteral } from '../ir/build.js';
import type { Literal } from '../ir/expression.js';
import { parseExpression } from '../parser/parse.js';
import { TIME_ZONE } from '../support/settings/general.js';
import type { Settings } from '../support/settings/setting.js';
import { valueText } from '../types/value-text.js';

/** Hive's namespaces, all of which lead to the same values here. */
const NAMESPACE = /^(hivevar|hiveconf|sparkconf|spark|var):/;
const CONSTANT = /^(-?(0|[1-9]\d{0,17})(\.\d{1,18})?|true|false|'[^'\\]*')$/i;

/** A number, a boolean or quoted text is that SQL constant; anything else, `007` included, is a string. */
function parameterValue(text: string): Literal {
  const constant = CONSTANT.test(text) ? parseExpression(text) : undefined;
  return constant?.kind === 'Constant' ? literal(constant.value, constant.type) : stringLiteral(text);
}

/** The values of `${name}` and `:name`. SET comes first, then given values, then DECLARE, then a widget's default. */
export class Placeholders {
  constructor(
    private readonly given: ReadonlyMap<string, string>,
    readonly widgets = new Registry<Variable>(),
  ) {}

  text(reference: string, settings: Settings, declared: Registry<Variable>): string | undefined {
    const name = reference.replace(NAMESPACE, '');
    const set = [...settings.entries].findLast(([key]) => key.replace(NAMESPACE, '') === name)?.[1];
    const constant = (declared.get([name]) ?? this.widgets.get([name]))?.value;
    const known = constant?.value === null ? undefined : constant;
    return (
      set ??
      this.given.get(reference) ??
      this.given.get(name) ??
      (known && valueText(known.value, known.type, settings.get(TIME_ZONE)))
    );
  }

  parameters(settings: Settings, declared: Registry<Variable>): Map<string, Literal> {
    const constants = [...this.widgets.values(), ...declared.values()];
    const texts = [...this.given, ...settings.entries].filter(([key]) => !key.includes('.'));
    return new Map([
      ...constants.map(({ name, value }): [string, Literal] => [name, value]),
      ...texts.map(([key, text]): [string, Literal] => [key.replace(NAMESPACE, ''), parameterValue(text)]),
    ]);
  }

  copy(): Placeholders {
    return new Placeholders(this.given, this.widgets.copy());
  }
}
