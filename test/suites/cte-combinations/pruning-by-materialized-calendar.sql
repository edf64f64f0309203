-- Two differently filtered readers of a materialized CTE prune a table.
WITH h AS MATERIALIZED (SELECT * FROM trading_days)
SELECT action FROM clicks JOIN h ON click_day = cal_day WHERE fiscal_quarter = 'a'
UNION ALL SELECT action FROM clicks JOIN h ON click_day = cal_day WHERE fiscal_quarter = 'b';
