-- Cumulative default rates by funding quarter and months on book.
with loans as (
    select
        loan_id,
        principal,
        grade,
        funded_on,
        concat(year(funded_on), 'Q', quarter(funded_on)) as vintage,
        ntile(10) over (order by score) as score_decile
    from bank.loans
    where funded_on >= make_date(2095, 1, 1)
),

late as (
    select
        loan_id,
        min(due_on) as defaulted_on
    from bank.installments
    where datediff(coalesce(paid_on, current_date()), due_on) > 90 or amount_paid < amount_due * 0.5
    group by loan_id
),

outcomes as (
    select
        l.vintage,
        l.grade,
        l.principal,
        cast(months_between(d.defaulted_on, l.funded_on) as int) as months_to_default
    from loans l
    left join late d on d.loan_id = l.loan_id
    where l.score_decile <= 8
),

totals as (
    select
        vintage,
        grade,
        sum(principal) as funded
    from outcomes
    group by vintage, grade
),

curve as (
    select
        o.vintage,
        o.grade,
        m.id as months_on_book,
        sum(o.principal) / max(t.funded) as default_rate
    from outcomes o
    join range(6, 37, 6) m on o.months_to_default <= m.id
    join totals t on t.vintage = o.vintage
        and t.grade = o.grade
    group by o.vintage, o.grade, m.id
)

select *
from curve
pivot (max(default_rate) for months_on_book in (6 as m6, 12 as m12, 24 as m24, 36 as m36))
order by vintage, grade
