-- Time spent in each depot, from scanner messages.
with raw_scans as (
    select
        shipment_id,
        depot_id,
        status,
        scanned_at,
        from_json(payload, 'device STRING, operator STRUCT<id: INT, shift: STRING>, exceptions ARRAY<STRING>') as body
    from freight.scans
    where scan_date between date_sub(current_date(), 14) and current_date()
),

deduplicated as (
    select
        shipment_id,
        depot_id,
        status,
        scanned_at,
        body.operator.shift as shift,
        size(body.exceptions) as exception_count
    from (
        select
            *,
            row_number() over (partition by shipment_id, depot_id, status order by scanned_at) as n
        from raw_scans
    )
    where n = 1
),

visits as (
    select
        shipment_id,
        depot_id,
        min(case when status = 'ARRIVED' then scanned_at end) as arrived_at,
        max(case when status = 'DEPARTED' then scanned_at end) as departed_at,
        first(shift, true) as shift,
        sum(greatest(exception_count, 0)) as exceptions
    from deduplicated
    group by shipment_id, depot_id
),

dwell as (
    select
        *,
        timestampdiff(minute, arrived_at, nvl(departed_at, now())) as dwell_minutes
    from visits
    where arrived_at is not null
)

select
    d.code,
    w.shift,
    width_bucket(w.dwell_minutes, 0, 1440, 12) as bucket,
    count(*) as parcels,
    count(*) / any_value(d.capacity) as load_factor,
    sum(w.exceptions) as exceptions
from dwell w
join freight.depots d on d.depot_id = w.depot_id
where d.country in ('DE', 'NL', 'BE')
group by 1, 2, 3
