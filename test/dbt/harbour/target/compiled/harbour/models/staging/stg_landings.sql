select id as landing_id, boat as boat_id, port as port_id, species, kilos, cast(cents / 100 as decimal(12, 2)) as price, landed_on
from raw.landings