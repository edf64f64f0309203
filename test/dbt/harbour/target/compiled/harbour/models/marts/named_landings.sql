

select l.landing_id, b.name
from harbour.stg_landings l
join harbour.stg_boats b on b.boat_id = l.boat_id