-- A recursion carries a struct, of which one field is read.
WITH RECURSIVE r(s) AS (SELECT named_struct('a', 1, 'b', 2) UNION ALL SELECT named_struct('a', s.a + 1, 'b', s.b)
  FROM r WHERE s.a < 4)
SELECT s.a FROM r;
