-- First reply and resolution times against each tier's targets.
with targets (tier, priority, reply_minutes, solve_hours) as (
    values
        ('enterprise', 'urgent', 15, 4),
        ('enterprise', 'normal', 120, 24),
        ('standard', 'urgent', 60, 12),
        ('standard', 'normal', 480, 72)
),

tickets as (
    select *
    from desk.tickets
    where created_at >= timestamp '2099-10-01 00:00:00'
        and status <> 'deleted'
        and not array_contains(tags, 'spam')
),

first_replies as (
    select
        ticket_id,
        min(changed_at) as replied_at
    from desk.ticket_changes
    where field = 'comment'
        and by_agent
    group by 1
),

status_periods as (
    select
        ticket_id,
        new_value as status,
        changed_at,
        lead(changed_at, 1, current_timestamp()) over (partition by ticket_id order by changed_at) as until
    from desk.ticket_changes
    where field = 'status'
),

paused as (
    select
        ticket_id,
        sum(timestampdiff(second, changed_at, until)) as seconds
    from status_periods
    where status in ('pending', 'hold')
    group by 1
),

measured as (
    select
        t.ticket_id,
        o.tier,
        t.priority,
        f.replied_at > t.created_at + make_dt_interval(0, 0, g.reply_minutes) as reply_breached,
        timestampdiff(second, t.created_at, t.solved_at) - coalesce(p.seconds, 0) > g.solve_hours * 3600 as solve_breached,
        t.csat
    from tickets t
    join desk.orgs o on o.org_id = t.org_id
    join targets g on g.tier = o.tier
        and g.priority = coalesce(t.priority, 'normal')
    left join first_replies f on f.ticket_id = t.ticket_id
    left join paused p on p.ticket_id = t.ticket_id
)

select
    tier,
    priority,
    count(*) as tickets,
    count_if(reply_breached) as late_replies,
    count_if(solve_breached) as late_solves,
    avg(csat) filter (where reply_breached or solve_breached) as csat_when_late
from measured
group by tier, priority
with rollup

