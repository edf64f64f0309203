

select species, avg(price / kilos) as per_kilo
from harbour.stg_landings
group by species