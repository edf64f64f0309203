

select port_id, sum(kilos) as kilos, landed_on
from harbour.stg_landings

where landed_on >= (select max(landed_on) from harbour.daily_catch)

group by port_id, landed_on