-- Stall rates of each app release against the one before.
with plays as (
    select
        device.kind as device_kind,
        device.os,
        split(device.app_version, '\\.') as version,
        country,
        seconds_watched,
        size(stalls) as stall_count,
        aggregate(stalls, 0L, (total, ms) -> total + ms) as stalled_ms,
        exists(stalls, ms -> ms > 10000) as had_freeze
    from media.plays
    where dt = date_format(date_sub(current_date(), 1), 'yyyy-MM-dd')
        and hr between 17 and 23
),

releases as (
    select
        device_kind,
        os,
        cast(version[0] as int) as major,
        cast(element_at(version, 2) as int) as minor,
        count(*) as plays,
        sum(stalled_ms) / 1000 / sum(seconds_watched) as stall_ratio,
        avg(stall_count) as stalls_per_play,
        avg(cast(had_freeze as double)) as freeze_rate
    from plays
    where size(version) >= 2
    group by all
),

compared as (
    select
        cur.*,
        prev.stall_ratio as previous_ratio,
        cur.stall_ratio / nullif(prev.stall_ratio, 0) - 1 as regression
    from releases cur
    left join releases prev on prev.device_kind = cur.device_kind
        and prev.os = cur.os
        and prev.major = cur.major
        and prev.minor = cur.minor - 1
)

select
    device_kind,
    os,
    printf('%d.%d', major, minor) as release,
    plays,
    stalls_per_play,
    freeze_rate,
    round(regression * 100, 1) as regression_pct,
    plays / (select sum(plays) from releases) as traffic_share
from compared
where plays >= 1000
order by regression desc
limit 50
