-- Monthly headcount, hires, leavers and trailing attrition.
with months as (
    select explode(sequence(date '2097-01-01', trunc(current_date(), 'MM'), interval 1 month)) as month_start
),

employees as (
    select
        e.employee_id,
        e.hired_on,
        e.left_on,
        d.name as department,
        d.region
    from people.employees e
    left join people.departments d on d.department_id = e.department_id
),

spine as (
    select
        m.month_start,
        last_day(m.month_start) as month_end,
        e.*
    from months m
    join employees e on e.hired_on <= last_day(m.month_start)
        and (e.left_on is null or e.left_on >= m.month_start)
),

monthly as (
    select
        month_start,
        department,
        region,
        count(case when left_on is null or left_on > month_end then employee_id end) as closing,
        sum(cast(hired_on >= month_start as int)) as hires,
        sum(cast(left_on <= month_end as int)) as leavers,
        avg(months_between(month_end, hired_on)) as tenure_months
    from spine
    group by 1, 2, 3
)

select
    month_start,
    department,
    region,
    lag(closing, 1, 0) over by_month as opening,
    hires,
    leavers,
    closing,
    round(tenure_months / 12, 1) as tenure_years,
    sum(leavers) over last_year / avg(closing) over last_year as attrition
from monthly
window by_month as (partition by department, region order by month_start), last_year as (partition by department, region order by month_start rows between 11 preceding and current row)
