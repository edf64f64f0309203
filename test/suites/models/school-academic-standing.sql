-- Term and cumulative grade averages, and unmet prerequisites.
with graded as (
    select
        e.student_id,
        e.course_id,
        e.term,
        cast(left(e.term, 4) as int) * 10 + instr('WSF', right(e.term, 1)) as term_order,
        e.credits,
        element_at(map('A', 4.0, 'B', 3.0, 'C', 2.0, 'D', 1.0, 'F', 0.0), substr(e.grade, 1, 1)) + case when endswith(e.grade, '+') then 0.3 when endswith(e.grade, '-') then -0.3 else 0 end as points
    from school.enrollments e
    where e.withdrawn_on is null
        and e.grade not in ('P', 'I')
),

terms as (
    select
        student_id,
        term,
        term_order,
        sum(points * credits) as quality_points,
        sum(credits) as credits
    from graded
    group by student_id, term, term_order
),

running as (
    select
        student_id,
        term,
        quality_points / credits as term_gpa,
        sum(quality_points) over w / sum(credits) over w as cumulative_gpa,
        sum(credits) over w as total_credits
    from terms
    window w as (partition by student_id order by term_order)
),

passed as (
    select
        student_id,
        collect_set(course_id) as course_ids
    from graded
    where points >= 1
    group by student_id
),

unmet as (
    select
        g.student_id,
        g.term,
        flatten(collect_list(array_except(c.prerequisite_ids, p.course_ids))) as missing
    from graded g
    join school.courses c on c.course_id = g.course_id
    join passed p on p.student_id = g.student_id
    where size(c.prerequisite_ids) > 0
    group by g.student_id, g.term
)

select
    r.student_id,
    r.term,
    round(r.term_gpa, 2) as term_gpa,
    round(r.cumulative_gpa, 2) as cumulative_gpa,
    case
        when r.term_gpa >= 3.7 and r.total_credits >= 12 then 'honours'
        when r.cumulative_gpa < 2 then 'probation'
        else 'good standing'
    end as standing,
    coalesce(u.missing, array()) as missing_prerequisites
from running r
left join unmet u on (u.student_id, u.term) = (r.student_id, r.term)
