-- On-time delivery by lane, in the destination's local time.
with shipments as (
    select *
    from freight.shipments
    where ship_month >= date_format(add_months(current_date(), -6), 'yyyy-MM')
),

depots as (
    select
        depot_id,
        code,
        country,
        radians(lat) as lat,
        radians(lon) as lon,
        time_zone
    from freight.depots
),

lanes as (
    select
        s.shipment_id,
        s.carrier_code,
        o.code || '-' || d.code as lane,
        o.country <> d.country as is_international,
        2 * 6371 * asin(sqrt(pow(sin((d.lat - o.lat) / 2), 2) + cos(o.lat) * cos(d.lat) * pow(sin((d.lon - o.lon) / 2), 2))) as km,
        cast(from_utc_timestamp(s.delivered_at, d.time_zone) as date) as delivered_on,
        s.promised_on,
        (unix_timestamp(s.delivered_at) - unix_timestamp(s.booked_at)) / 3600 as transit_hours,
        s.price
    from shipments s
    join depots o on o.depot_id = s.origin_id
    join depots d on d.depot_id = s.destination_id
    where s.delivered_at is not null
),

scored as (
    select
        lane,
        carrier_code,
        is_international,
        count(*) as shipments,
        sum(case when delivered_on <= promised_on then 1 else 0 end) / count(*) as on_time_rate,
        percentile(transit_hours, array(0.5, 0.95)) as transit,
        sum(price) / nullif(sum(km), 0) as price_per_km
    from lanes
    group by lane, carrier_code, is_international
)

select
    lane,
    carrier_code,
    is_international,
    shipments,
    on_time_rate,
    transit[0] as p50_hours,
    transit[1] as p95_hours,
    price_per_km,
    dense_rank() over (partition by lane order by on_time_rate desc, price_per_km) as carrier_rank
from scored
where shipments > 100
