-- Conversion and speed between recruiting stages.
with applications as (
    select
        application_id,
        md5(lower(trim(candidate_email))) as candidate_key,
        department_id,
        initcap(replace(source, '_', ' ')) as source,
        stages,
        rejected
    from people.applications
    where map_contains_key(stages, 'applied')
        and candidate_email not ilike '%@example.com'
),

stage_order as (
    select *
    from
    values
        ('applied', 1),
        ('screen', 2),
        ('onsite', 3),
        ('offer', 4),
        ('hired', 5) as t (stage, position)
),

reached as (
    select
        a.application_id,
        a.candidate_key,
        a.department_id,
        a.source,
        s.stage,
        datediff(s.reached_at, a.stages['applied']) as days_in
    from applications a
    lateral view explode(a.stages) s as stage, reached_at
),

counted as (
    select
        r.source,
        o.position,
        r.stage,
        count(distinct r.candidate_key) as candidates,
        avg(r.days_in) as avg_days
    from reached r
    join stage_order o on o.stage = r.stage
    where r.department_id in (select department_id from people.departments where region = 'EMEA')
    group by r.source, o.position, r.stage
)

select
    source,
    stage,
    candidates,
    avg_days,
    try_divide(candidates, lag(candidates) over (partition by source order by position)) as step_rate,
    candidates / first_value(candidates) over (partition by source order by position) as overall_rate
from counted
order by source, position
