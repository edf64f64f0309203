-- Cash deposits kept just under the reporting limit.
with deposits as (
    select
        p.posting_id,
        a.holder_id,
        p.account_id,
        p.amount,
        p.posted_at,
        p.merchant.country as country
    from bank.postings p
    join bank.accounts a on a.account_id = p.account_id
    where p.book_date > current_date() - interval 90 days
        and p.direction = 'C'
        and (upper(p.memo) like 'CASH%' or p.merchant.mcc in (6010, 6011))
        and p.amount between 7000 and 9999.99
),

rolling as (
    select
        *,
        count(*) over w as deposits_7d,
        sum(amount) over w as amount_7d,
        size(collect_set(account_id) over w) as accounts_7d
    from deposits
    window w as (partition by holder_id order by posted_at range between interval 7 days preceding and current row)
),

hits as (
    select
        *,
        10 * deposits_7d + 15 * (accounts_7d - 1) + if(amount % 100 = 0, 5, 0) + case when country in ('AA', 'XB', 'XC', 'XD', 'XE', 'XF', 'XG', 'XH', 'XI', 'XJ', 'XK') then 25 else 0 end as risk
    from rolling
    where deposits_7d >= 3
        and amount_7d > 20000
),

ranked as (
    select
        *,
        rank() over (partition by holder_id order by risk desc, posted_at desc) as position
    from hits
)

select
    sha2(concat_ws('|', holder_id, posting_id), 256) as alert_id,
    holder_id,
    risk,
    to_json(named_struct('deposits', deposits_7d, 'amount', amount_7d, 'accounts', accounts_7d)) as evidence,
    format_string('%d deposits in 7 days', deposits_7d) as summary,
    posted_at as triggered_at,
    (select count(*) from bank.loans l where l.holder_id = ranked.holder_id) as open_loans,
    current_timestamp() as created_at
from ranked
where position = 1
