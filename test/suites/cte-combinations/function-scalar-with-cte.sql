-- A SQL function whose body has a CTE is called twice.
CREATE TEMP FUNCTION largest_refund(s BIGINT) RETURNS DECIMAL(12,2) RETURN WITH a AS (SELECT *
  FROM refunds)
SELECT max(paid_back) FROM a WHERE shopper_id = s;
SELECT largest_refund(shopper_id), largest_refund(invited_by) FROM shoppers;
