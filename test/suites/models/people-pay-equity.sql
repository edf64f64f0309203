-- Salaries in euros against the median of each level.
with latest_pay as (
    select
        employee_id,
        salary,
        currency
    from people.pay_changes p
    where effective_on = (
        select max(effective_on)
        from people.pay_changes q
        where q.employee_id = p.employee_id
            and q.effective_on <= current_date()
    )
),

rates as (
    select
        currency,
        to_eur
    from bank.fx_rates
    where rate_date = (select max(rate_date) from bank.fx_rates)
),

staff as (
    select
        e.employee_id,
        e.level,
        coalesce(nullif(trim(e.gender), ''), 'undisclosed') as gender,
        d.region,
        p.salary * coalesce(r.to_eur, 1) as salary_eur
    from people.employees e
    join latest_pay p using (employee_id)
    join people.departments d using (department_id)
    left join rates r using (currency)
    where e.left_on is null
),

bands as (
    select
        level,
        region,
        median(salary_eur) as midpoint,
        stddev(salary_eur) as spread
    from staff
    group by level, region
    having count(*) >= 5
),

compared as (
    select
        s.*,
        s.salary_eur / b.midpoint as compa_ratio,
        abs(s.salary_eur - b.midpoint) > 2 * b.spread as is_outlier
    from staff s
    join bands b on b.level = s.level
        and b.region <=> s.region
)

select
    region,
    gender,
    count(*) as employees,
    format_number(avg(compa_ratio) * 100, 1) as compa_pct,
    count(*) filter (where is_outlier) as outliers
from compared
group by cube (region, gender)
