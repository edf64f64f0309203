// dbt renders a hook only when it runs it, so the manifest holds its template. The tags that name things are filled in here.
import { parseName } from '../../parser/parse.js';
import { isRecord } from '../../support/collections.js';
import type { Span } from '../../support/source.js';
import type { Step } from '../../syntax/script.js';
import { wordsOf } from './jinja.js';
import type { ModelCode } from './model-code.js';
import { textAt } from './values.js';

/** A post-hook cannot change the model's plan, so only one with a plan of its own matters. */
const HAS_PLAN = /^\s*(?:insert|merge|update|delete|select|with|create\b[\s\S]*\bas\s*\(?\s*(?:select|with))\b/i;
const ARGUMENT = /^\s*(?:'([^']*)'|"([^"]*)"|(-?[\d.]+))\s*$/;

function called(name: string, [first, second]: readonly string[], code: ModelCode): string | undefined {
  const { project, node } = code;
  if (name === 'var') return project.settings.variable(first ?? '', node.package) ?? second;
  // dbt counts what a hook names among the model's parents.
  const parent = project.manifest.parentsOf(node).find((one) => {
    if (name === 'source') return one.type === 'source' && one.name === second && one.fqn.at(-2) === first;
    return name === 'ref' && one.type !== 'source' && one.name === (second ?? first);
  });
  return parent?.relation;
}

function printed(words: string, code: ModelCode): string | undefined {
  const { relation } = code.node;
  if (words === 'this' || words === 'this.render()') return relation;
  if (/^this\.(?:name|identifier|table)$/.test(words)) return relation && parseName(relation).at(-1);
  if (/^this\.(?:schema|database)$/.test(words)) return textAt(code.details, words.slice('this.'.length));
  const [, name = '', list = ''] = /^(\w+)\s*\((.*)\)$/s.exec(words) ?? [];
  const args = list.split(',').map((text) => ARGUMENT.exec(text)?.slice(1).join(''));
  return args.every((arg) => arg !== undefined) ? called(name, args, code) : undefined;
}

/** Undefined where it takes dbt to tell. */
function rendered(template: string, code: ModelCode): string | undefined {
  const text = template
    .replace(/\{#.*?#\}/gs, '')
    .replace(/\{\{.*?\}\}/gs, (tag) => printed(wordsOf(tag), code) ?? tag);
  return /\{[{%]/.test(text) ? undefined : text;
}

/** A hook of dbt_project.yml, or one with escapes, points at the model. */
function placeOf(template: string, code: ModelCode): Span {
  const start = code.template.text.indexOf(template);
  return start < 0 ? code.home : { source: code.template, start, end: start + template.length };
}

export function hookSteps(code: ModelCode, when: 'pre' | 'post'): Step[] {
  const hooks = code.config?.optional(`${when}-hook`) ?? code.config?.optional(`${when}_hook`);
  return [hooks?.value].flat().flatMap((hook): Step[] => {
    const template = isRecord(hook) ? hook.sql : hook;
    if (typeof template !== 'string' || (when === 'post' && !HAS_PLAN.test(template))) return [];
    const [text, place] = [rendered(template, code), placeOf(template, code)];
    if (text === undefined) return [{ kind: 'unread', reason: `a ${when}-hook that only dbt can render`, span: place }];
    const source = { name: code.sql.name, text, host: { nearest: () => place } };
    return [{ kind: 'sql', span: { source, start: 0, end: text.length } }];
  });
}
