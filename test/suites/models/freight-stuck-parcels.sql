-- Undelivered parcels whose last scan is old, with their route so far.
with open_shipments as (
    select
        shipment_id,
        customer_id,
        service,
        promised_on,
        price
    from freight.shipments
    where delivered_at is null
        and ship_month >= '2099-11'
),

scans as (
    select
        s.shipment_id,
        s.status,
        s.scanned_at,
        d.code,
        get_json_object(s.payload, '$.note') as note
    from freight.scans s
    join freight.depots d using (depot_id)
    where s.scan_date >= '2099-11-01'
        and s.shipment_id in (select shipment_id from open_shipments)
),

routes as (
    select
        shipment_id,
        concat_ws(' > ', array_distinct(transform(sort_array(collect_list(struct(scanned_at, code))), x -> x.code))) as route,
        max(struct(scanned_at, status, note)) as latest
    from scans
    group by shipment_id
),

final as (
    select
        o.shipment_id,
        o.customer_id,
        r.route,
        r.latest.status as last_status,
        r.latest.note as last_note,
        current_timestamp() - r.latest.scanned_at as silent_for,
        case o.service when 'express' then 1 when 'standard' then 2 else 3 end as urgency,
        o.price
    from open_shipments o
    left join routes r on r.shipment_id = o.shipment_id
    where r.latest.scanned_at is null or r.latest.scanned_at < current_timestamp() - interval '48' hour
)

select *
from final
order by urgency, price desc
limit 500
