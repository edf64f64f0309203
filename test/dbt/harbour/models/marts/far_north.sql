select p.boat_id, p.lat
from {{ ref('last_pings') }} p
where p.lat > (select avg(lat) from {{ ref('last_pings') }})
