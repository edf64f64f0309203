select boat, alarm, gauges['fuel'] as fuel, fix.lat
from {{ source('raw', 'pings') }}
lateral view explode(alarms) as alarm
