-- Generic data tests over the help desk's tables, in one result.
with unique_ticket as (
    select
        ticket_id as unique_field,
        count(*) as n_records
    from desk.tickets
    where ticket_id is not null
    group by ticket_id
    having count(*) > 1
),

all_values as (
    select
        priority as value_field,
        count(*) as n_records
    from desk.tickets
    group by priority
),

accepted_priority as (
    select *
    from all_values
    where value_field not in ('low', 'normal', 'high', 'urgent')
),

child as (
    select org_id as from_field
    from desk.tickets
    where org_id is not null
),

parent as (
    select org_id as to_field
    from desk.orgs
),

orphans as (
    select from_field
    from child
    left join parent on child.from_field = parent.to_field
    where parent.to_field is null
),

unlogged as (
    select ticket_id
    from desk.tickets
    where status = 'solved'
    except
    select ticket_id
    from desk.ticket_changes
    where new_value = 'solved'
),

results as (
    select
        'unique' as test,
        count(*) as failures
    from unique_ticket
    union all
    select
        'accepted_values',
        count(*)
    from accepted_priority
    union all
    select
        'relationships',
        count(*)
    from orphans
    union all
    select
        'logged',
        count(*)
    from unlogged
    union all
    select
        'domain_format',
        count(*)
    from desk.orgs
    where not (domain regexp '^[a-z0-9.-]+$')
    union all
    select
        'freshness',
        cast(max(created_at) < now() - interval 1 day as int)
    from desk.tickets
)

select
    test,
    failures,
    failures != 0 as should_warn,
    failures > 100 as should_error
from results
