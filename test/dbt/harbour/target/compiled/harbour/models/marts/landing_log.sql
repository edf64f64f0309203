

select landing_id, boat_id, kilos
from harbour.stg_landings

where landing_id > (select max(landing_id) from harbour.landing_log)
