with __dbt__cte__last_pings as (
with ranked as (
    select boat, fix, row_number() over (partition by boat order by sent_at desc) as age
    from raw.pings
)
select boat as boat_id, fix.lat, fix.lon
from ranked
where age = 1
) select p.boat_id, p.lat
from __dbt__cte__last_pings p
where p.lat > (select avg(lat) from __dbt__cte__last_pings)