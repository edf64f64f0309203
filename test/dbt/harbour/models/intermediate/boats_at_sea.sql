select b.boat_id, b.home_port, p.lat, p.lon
from {{ ref('stg_boats') }} b
join {{ ref('last_pings') }} p on p.boat_id = b.boat_id
