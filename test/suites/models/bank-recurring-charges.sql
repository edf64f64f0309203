-- Subscriptions detected from evenly spaced card payments.
with card as (
    select
        account_id,
        trim(regexp_replace(lower(merchant.name), '[^a-z ]|\\b(inc|ltd|gmbh)\\b', '')) as merchant_key,
        amount,
        book_date
    from bank.postings
    where direction = 'D'
        and merchant is not null
        and year(book_date) = 2099
),

gaps as (
    select
        *,
        datediff(book_date, lag(book_date) over (partition by account_id, merchant_key order by book_date)) as gap_days
    from card
    where length(merchant_key) > 2
),

series as (
    select
        account_id,
        merchant_key,
        count(*) as charges,
        avg(gap_days) as mean_gap,
        stddev_pop(gap_days) as gap_spread,
        max(amount) - min(amount) as price_range,
        max_by(amount, book_date) as current_price,
        max(book_date) as last_charged_on
    from gaps
    group by account_id, merchant_key
),

classified as (
    select
        *,
        case
            when mean_gap between 6 and 8 then 'weekly'
            when mean_gap between 27 and 33 then 'monthly'
            when mean_gap between 85 and 95 then 'quarterly'
        end as cadence
    from series
    where charges >= 4
        and gap_spread < 3
)

select
    concat(repeat('*', 8), right(a.iban, 4)) as account,
    c.merchant_key,
    c.cadence,
    c.current_price * decode(c.cadence, 'weekly', 52, 'monthly', 12, 4) as yearly_cost,
    c.price_range > 0 as price_changed,
    date_add(c.last_charged_on, cast(round(c.mean_gap) as int)) as next_charge_on
from classified c
join bank.accounts a on a.account_id = c.account_id
where c.cadence is not null
    and a.closed_on is null
