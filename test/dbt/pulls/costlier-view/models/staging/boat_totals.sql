select boat_id, port_id, sum(kilos) as kilos, sum(price) as takings
from {{ ref('stg_landings') }}
where kilos > (select avg(kilos) from {{ ref('stg_landings') }})
group by boat_id, port_id
