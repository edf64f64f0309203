{{ config(schema='reports', alias='by_coast') }}

select p.coast, sum(t.kilos) as kilos
from {{ ref('boat_totals') }} t
join {{ ref('ports') }} p on p.port_id = t.port_id
group by p.coast
