import { parsedText } from '../../src/explain/parsed-text.js';
import { parseOne } from './support.js';

// The expected plans are Spark's, without ids.
test.each([
  [
    'WITH x(p) AS (SELECT 1) SELECT /*+ broadcast(x) */ DISTINCT * FROM x z WHERE p > 1 ORDER BY 1 LIMIT 1',
    `CTE [x]
:  +- 'SubqueryAlias x
:     +- 'UnresolvedSubqueryColumnAliases [p]
:        +- 'Project [unresolvedalias(1)]
:           +- OneRowRelation
+- 'GlobalLimit 1
   +- 'LocalLimit 1
      +- 'Sort [unresolvedordinal(1) ASC NULLS FIRST], true
         +- 'UnresolvedHint broadcast, ['x]
            +- 'Distinct
               +- 'Project [*]
                  +- 'Filter ('p > 1)
                     +- 'SubqueryAlias z
                        +- 'UnresolvedRelation [x], [], false
`,
  ],
  [
    'INSERT INTO u SELECT a, rank() OVER (ORDER BY a DESC) FROM t UNION VALUES (1, 2)',
    `'InsertIntoStatement 'UnresolvedRelation [u], [__required_write_privileges__=INSERT], false, false, false, false
+- 'Distinct
   +- 'Union false, false
      :- 'Project ['a, unresolvedalias('rank() windowspecdefinition('a DESC NULLS LAST, unspecifiedframe$()))]
      :  +- 'UnresolvedRelation [t], [], false
      +- LocalRelation [col1, col2]
`,
  ],
  [
    "SELECT a, sum(b) z FROM t JOIN u USING (a) WHERE c LIKE 'a%' AND EXISTS (TABLE u) GROUP BY a HAVING z > 1",
    `'UnresolvedHaving ('z > 1)
+- 'Aggregate ['a], ['a, 'sum('b) AS z]
   +- 'Filter ('c LIKE a% AND exists [])
      :  +- 'UnresolvedRelation [u], [], false
      +- 'Join UsingJoin(Inner, [a])
         :- 'UnresolvedRelation [t], [], false
         +- 'UnresolvedRelation [u], [], false
`,
  ],
])('%s', (sql, plan) => {
  expect(parsedText(parseOne(sql).query).replace(/#\d+/g, '')).toBe(plan);
});
