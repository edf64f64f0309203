-- Interruption indices by feeder, without major event days.
with served as (
    select
        feeder,
        count(distinct site_id) as customers
    from grid.meters
    where installed_on <= '2099-12-31'
    group by feeder
),

outages as (
    select
        outage_id,
        feeder,
        date(began_at) as outage_date,
        coalesce(cause, 'unknown') as cause,
        customers_out,
        (unix_timestamp(restored_at) - unix_timestamp(began_at)) / 60 as minutes
    from grid.outages
    where extract(year from began_at) = 2099
        and restored_at > began_at + interval 5 minutes
),

daily as (
    select
        outage_date,
        sum(customers_out * minutes) / (select sum(customers) from served) as saidi
    from outages
    group by outage_date
),

threshold as (
    select exp(avg(ln(saidi)) + 2.5 * stddev_samp(ln(saidi))) as major_event
    from daily
    where saidi > 0
),

ordinary as (
    select o.*
    from outages o
    left anti join (select outage_date from daily, threshold where saidi > major_event) major on major.outage_date = o.outage_date
)

select
    s.feeder,
    s.customers,
    coalesce(sum(o.customers_out), 0) / s.customers as saifi,
    coalesce(sum(o.customers_out * o.minutes), 0) / s.customers as saidi,
    try_divide(sum(o.customers_out * o.minutes), sum(o.customers_out)) as caidi,
    listagg(distinct o.cause, ', ') as causes
from served s
left join ordinary o on o.feeder = s.feeder
group by s.feeder, s.customers
order by saidi desc
