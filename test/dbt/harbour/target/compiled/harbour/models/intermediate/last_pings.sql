with ranked as (
    select boat, fix, row_number() over (partition by boat order by sent_at desc) as age
    from raw.pings
)
select boat as boat_id, fix.lat, fix.lon
from ranked
where age = 1