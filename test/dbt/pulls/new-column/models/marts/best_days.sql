select port_id, max(kilos) as kilos, max(landings) as landings
from {{ ref('daily_catch') }}
where landed_on >= date '2026-01-01'
group by port_id
