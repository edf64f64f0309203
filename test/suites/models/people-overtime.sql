-- Weekly overtime, holiday hours and rest violations.
with shifts as (
    select
        employee_id,
        project,
        billable,
        work_date,
        clock_in,
        clock_out,
        (cast(clock_out as long) - cast(clock_in as long)) / 3600.0 as hours,
        lag(clock_out) over (partition by employee_id order by clock_in) as previous_out
    from people.timesheets
    where work_date >= date_trunc('quarter', current_date() - interval 3 months)
        and clock_out > clock_in
),

enriched as (
    select
        s.*,
        c.fiscal_quarter,
        c.is_holiday or c.is_weekend as is_premium,
        s.clock_in < s.previous_out + interval 11 hours as short_rest,
        date_sub(next_day(s.work_date, 'MON'), 7) as week_start
    from shifts s
    join util.calendar c on c.date_day = s.work_date
),

weekly as (
    select
        employee_id,
        week_start,
        sum(hours) as hours,
        sum(if(is_premium, hours, 0)) as premium_hours,
        sum(hours) filter (where billable) as billable_hours,
        count_if(short_rest) as rest_violations,
        mode(project) as main_project
    from enriched
    group by employee_id, week_start
)

select
    e.full_name,
    concat(year(w.week_start), '-W', lpad(weekofyear(w.week_start), 2, '0')) as iso_week,
    w.main_project,
    greatest(w.hours - 40, 0) as overtime,
    overtime * 1.5 + w.premium_hours * 0.5 as paid_extra,
    zeroifnull(w.billable_hours) / w.hours as utilization,
    w.rest_violations
from weekly w
join people.employees e on e.employee_id = w.employee_id
where e.level < 7
    and (w.hours > 40 or w.rest_violations > 0)
