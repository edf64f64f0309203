with __dbt__cte__last_pings as (
with ranked as (
    select boat, fix, row_number() over (partition by boat order by sent_at desc) as age
    from raw.pings
)
select boat as boat_id, fix.lat, fix.lon
from ranked
where age = 1
),  __dbt__cte__boats_at_sea as (
select b.boat_id, b.home_port, p.lat, p.lon
from harbour.stg_boats b
join __dbt__cte__last_pings p on p.boat_id = b.boat_id
) select home_port, count(*) as boats, avg(lat) as lat, avg(lon) as lon
from __dbt__cte__boats_at_sea
group by home_port