select id as boat_id, name, home_port, changed_at
from {{ source('raw', 'boats') }}
