-- Students who fall behind their class or hand work in late.
create or replace temporary view best_attempts as
select
    student_id,
    course_id,
    assignment_id,
    max(points / max_points) as score,
    max(attempt) as attempts,
    min(submitted_at) > min(due_at) as was_late
from school.submissions
where term = '2099F'
    and max_points > 0
group by student_id, course_id, assignment_id;

with roster as (
    select
        e.student_id,
        e.course_id,
        c.code,
        c.faculty
    from school.enrollments e
    inner join school.courses c on c.course_id = e.course_id
    where e.term = '2099F'
        and e.withdrawn_on is null
        and c.code not like '%-LAB'
),

assignments as (
    select
        course_id,
        assignment_id,
        avg(score) as class_mean,
        percentile_cont(0.25) within group (order by score) as lower_quartile
    from best_attempts
    group by course_id, assignment_id
),

expected as (
    select
        r.*,
        a.assignment_id,
        a.class_mean,
        a.lower_quartile,
        b.score,
        b.was_late
    from roster r
    join assignments a on a.course_id = r.course_id
    left join best_attempts b on b.student_id = r.student_id
        and b.course_id = a.course_id
        and b.assignment_id = a.assignment_id
),

signals as (
    select
        student_id,
        code,
        faculty,
        count(*) - count(score) as missed,
        count_if(was_late) as late,
        count_if(score < lower_quartile) as weak,
        avg(nvl(score, 0) - class_mean) as gap
    from expected
    group by student_id, code, faculty
)

select
    student_id,
    code,
    faculty,
    gap,
    array_compact(array(if(missed >= 2, 'missing work', null), if(late >= 3, 'often late', null), if(weak >= 3, 'low scores', null))) as reasons,
    count(*) over (partition by student_id) as courses_at_risk
from signals
where missed >= 2 or late >= 3 or weak >= 3
