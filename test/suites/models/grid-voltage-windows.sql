-- Ten-minute voltage excursions on feeders with much solar.
with solar_feeders as (
    select feeder
    from grid.meters
    group by feeder
    having avg(cast(has_solar as int)) > 0.25
),

meters as (
    select
        meter_id,
        feeder
    from grid.meters
    left semi join solar_feeders using (feeder)
),

windows as (
    select
        m.feeder,
        window(r.read_at, '10 minutes') as slot,
        avg(r.voltage) as mean_voltage,
        max(r.voltage) as max_voltage,
        sum(least(r.kwh, 0)) as exported
    from grid.readings r
    join meters m on m.meter_id = r.meter_id
    where r.read_date = date '2099-06-21'
        and r.voltage between 100 and 300
    group by m.feeder, window(r.read_at, '10 minutes')
),

excursions as (
    select
        feeder,
        slot.start as slot_start,
        slot.end as slot_end, max_voltage, exported, sign(mean_voltage - 230) as direction, row_number() over (partition by feeder order by slot.start) as n
    from windows
    where abs(mean_voltage - 230) / 230 > 0.1
),

episodes as (
    select
        feeder,
        direction,
        min(slot_start) as began_at,
        max(slot_end) as ended_at,
        max(max_voltage) as worst,
        -sum(exported) as exported_kwh
    from excursions
    group by feeder, direction, unix_timestamp(slot_start) div 600 - n
)

select
    e.*,
    exists (
        select 1
        from grid.outages o
        where o.feeder = e.feeder
            and o.began_at between e.began_at and e.ended_at
    ) as tripped
from episodes e
