export const TWICE = `WITH spend AS (
  SELECT shopper_id, sum(total) AS amount
  FROM purchases WHERE state = 'paid' GROUP BY shopper_id
), named AS (
  SELECT shopper_id, full_name FROM shoppers
)
SELECT full_name, amount
FROM spend JOIN named USING (shopper_id)
WHERE amount > (SELECT avg(amount) FROM spend)`;

export const REUSED = `WITH daily AS (SELECT placed_on, sum(total) AS revenue FROM purchases GROUP BY placed_on)
SELECT a.revenue - b.revenue
FROM daily a JOIN daily b ON b.placed_on = date_sub(a.placed_on, 1)`;

export const CROSSED = `SELECT s.email, r.cause
FROM shoppers s
JOIN refunds r ON r.shopper_id = s.shopper_id OR r.shopper_id = s.invited_by`;

const joins = Array.from({ length: 16 }, (_, i) => `JOIN aisles a${i} ON a${i}.aisle_id = p.outlet_id + ${i}`);

/** Two copies of a long chain of joins over shared inputs, as in the largest of analysts' queries. */
export const LONG = `WITH wide AS (
  SELECT state, shopper_id, sum(total) AS amount FROM purchases p ${joins.join('\n')} GROUP BY state, shopper_id
)
SELECT * FROM wide a JOIN wide b USING (shopper_id) WHERE a.state = 'paid' AND b.state = 'open'`;
