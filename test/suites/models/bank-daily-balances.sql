-- End-of-day balances carried over days with no postings.
with accounts as (
    select *
    from bank.accounts
    where product in ('current', 'savings')
        and (closed_on is null or closed_on >= '2099-12-01')
),

days as (
    select date_day
    from util.calendar
    where date_day between '2099-12-01' and '2099-12-31'
),

signed as (
    select
        account_id,
        book_date,
        case direction when 'C' then amount when 'D' then -amount end as amount
    from bank.postings
    where book_date <= '2099-12-31'
),

opening as (
    select
        account_id,
        sum(amount) as balance
    from signed
    where book_date < '2099-12-01'
    group by 1
),

movements as (
    select
        account_id,
        book_date,
        sum(amount) as net
    from signed
    where book_date >= '2099-12-01'
    group by 1, 2
),

balances as (
    select
        a.account_id,
        a.currency,
        d.date_day,
        coalesce(o.balance, 0) + sum(coalesce(m.net, 0)) over (partition by a.account_id order by d.date_day) as balance
    from accounts a
    cross join days d
    left join opening o on o.account_id = a.account_id
    left join movements m on m.account_id = a.account_id
        and m.book_date = d.date_day
)

select
    b.account_id,
    avg(b.balance * fx.to_eur) as average_eur,
    min(b.balance) as lowest,
    sum(case when b.balance < 0 then 1 else 0 end) as days_overdrawn,
    bround(sum(greatest(b.balance, 0) * 0.0125 / 365), 2) as interest
from balances b
left join bank.fx_rates fx on fx.currency = b.currency
    and fx.rate_date = b.date_day
group by b.account_id
