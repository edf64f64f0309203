

select p.coast, sum(t.kilos) as kilos
from harbour.boat_totals t
join harbour.ports p on p.port_id = t.port_id
group by p.coast