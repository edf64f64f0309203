import type { CteDeclaration } from '../../cte/decision.js';
import { forEachWithSubqueries } from '../../ir/subqueries.js';
import { tokenize } from '../../parser/lexer.js';
import { inHost } from '../../support/source.js';
import { listed } from '../../support/text.js';
import { memoize } from '../../tree/memo.js';
import { tableName, tableOf } from '../executed.js';
import { encloses } from '../twins.js';
import type { FindingCheck } from './check.js';
import type { Scene } from './scene.js';

function isUnused(cte: CteDeclaration, { measurement }: Scene): boolean {
  const decision = measurement.decisions.get(cte.id)?.decision;
  return decision ? decision === 'unused' : !cte.substituted?.references;
}

/** For each unused CTE, the other unused ones that it reads. One in a view is told where the view is defined. */
const unusedReads = memoize((scene: Scene): Map<CteDeclaration, CteDeclaration[]> => {
  const own = scene.ctes.filter(({ span }) => encloses(scene.statement, span));
  const idle = new Map(own.filter((cte) => isUnused(cte, scene)).map((cte) => [cte.id, cte]));
  return new Map(
    Array.from(idle.values(), (cte) => {
      const read: CteDeclaration[] = [];
      for (const body of cte.bodies)
        forEachWithSubqueries(body, (plan) => {
          const other = plan.kind === 'CTERelationRef' ? idle.get(plan.cteId) : undefined;
          if (other && other !== cte) read.push(other);
        });
      return [cte, read];
    }),
  );
});

const readByUnused = memoize((scene: Scene) => new Set([...unusedReads(scene).values()].flat()));

/** Whether a branch of the template that this build left out reads the CTE. */
function isReadInTemplate({ name, span }: CteDeclaration): boolean {
  const { text } = inHost(span).source;
  if (!span.source.host || !text.includes('{%')) return false;
  const words = Array.from(tokenize(text.replace(/\{#.*?#\}/gs, '')), ({ code }) => code);
  return words.some((word, index) => word === name.toUpperCase() && /^(FROM|JOIN)$/.test(words[index - 1] ?? ''));
}

export const unused: FindingCheck = {
  name: 'unused',
  doc: 'Nothing reads the CTE.',
  check(cte, scene) {
    if (!unusedReads(scene).has(cte) || readByUnused(scene).has(cte) || isReadInTemplate(cte)) return undefined;
    const along = new Set(unusedReads(scene).get(cte));
    for (const other of along) for (const next of unusedReads(scene).get(other) ?? []) along.add(next);
    const namesake = scene.measurement.runs
      .flatMap(({ operator }) => tableOf(operator) ?? [])
      .find(({ name }) => name.at(-1) === cte.name.toLowerCase());
    const others =
      along.size > 0
        ? `, and so ${listed(
            [...along].map(({ name }) => name),
            4,
          )} never ${along.size > 1 ? 'run' : 'runs'} either`
        : '';
    const instead = namesake
      ? `, while the statement reads the table ${tableName(namesake).replace(/^spark_catalog\./, '')}`
      : '';
    return {
      message: `nothing reads it${others}${instead}`,
      remedy: 'Read it where it was meant to be read, or delete it',
    };
  },
};
