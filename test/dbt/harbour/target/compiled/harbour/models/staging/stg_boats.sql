select id as boat_id, name, home_port, changed_at
from raw.boats