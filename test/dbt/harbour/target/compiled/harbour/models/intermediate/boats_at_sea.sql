with __dbt__cte__last_pings as (
with ranked as (
    select boat, fix, row_number() over (partition by boat order by sent_at desc) as age
    from raw.pings
)
select boat as boat_id, fix.lat, fix.lon
from ranked
where age = 1
) select b.boat_id, b.home_port, p.lat, p.lon
from harbour.stg_boats b
join __dbt__cte__last_pings p on p.boat_id = b.boat_id