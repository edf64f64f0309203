select home_port, count(*) as boats, avg(lat) as lat, avg(lon) as lon
from {{ ref('boats_at_sea') }}
group by home_port
