select id as landing_id, boat as boat_id, port as port_id, species, kilos, {{ euros('cents') }} as price, landed_on
from {{ source('raw', 'landings') }}
