select boat_id, port_id, sum(kilos) as kilos, sum(price) as takings
from harbour.stg_landings
group by boat_id, port_id