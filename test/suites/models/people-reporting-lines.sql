-- Every manager's span of control, through the whole hierarchy.
with recursive active as (
    select
        employee_id,
        manager_id,
        full_name,
        department_id,
        skills
    from people.employees
    where left_on is null
),

chain as (
    select
        employee_id,
        employee_id as leader_id,
        0 as depth,
        full_name as path
    from active
    union all
    select
        a.employee_id,
        c.leader_id,
        c.depth + 1,
        concat(c.path, ' / ', a.full_name)
    from chain c
    join active a on a.manager_id = c.employee_id
    where c.depth < 12
),

spans as (
    select
        leader_id,
        count_if(depth = 1) as direct_reports,
        count(*) - 1 as total_reports,
        max(depth) as layers,
        max_by(path, depth) as longest_line
    from chain
    group by leader_id
)

select
    a.full_name,
    d.cost_center,
    s.direct_reports,
    s.total_reports,
    s.layers,
    s.longest_line,
    size(array_intersect(a.skills, array('coaching', 'hiring'))) as leadership_skills,
    case
        when s.direct_reports < 3 then 'narrow'
        when s.direct_reports between 3 and 9 then 'healthy'
        else 'too wide to coach'
    end as span
from spans s
join active a on a.employee_id = s.leader_id
left join people.departments d on d.department_id = a.department_id
where s.direct_reports > 0
