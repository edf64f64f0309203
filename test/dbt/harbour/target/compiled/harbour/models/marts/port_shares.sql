with totals as (
    select * from harbour.boat_totals
),

per_port as (
    select port_id, sum(takings) as takings from totals group by port_id
)

select t.boat_id, t.kilos, t.takings / p.takings as share
from totals t
join per_port p on p.port_id = t.port_id