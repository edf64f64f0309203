-- A SQL table function whose body has a CTE is called laterally.
CREATE TEMP FUNCTION causes_of(s BIGINT) RETURNS TABLE RETURN WITH a AS (SELECT *
  FROM refunds WHERE shopper_id = s)
SELECT cause FROM a;
SELECT email, cause FROM shoppers, LATERAL causes_of(shopper_id);
