select boat, alarm, gauges['fuel'] as fuel, fix.lat
from raw.pings
lateral view explode(alarms) as alarm