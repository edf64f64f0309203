-- Prices recomputed from rate cards, with the overcharges by carrier.
with shipments as (
    select
        shipment_id,
        customer_id,
        carrier_code,
        service,
        to_date(booked_at) as booked_on,
        weight_kg,
        cast(dims.length * dims.width * dims.height / 5000 as decimal(9, 3)) as volumetric_kg,
        price
    from freight.shipments
    where ship_month in ('2099-10', '2099-11', '2099-12')
),

chargeable as (
    select
        *,
        ceil(greatest(weight_kg, volumetric_kg) * 2) / 2 as chargeable_kg
    from shipments
),

rated as (
    select
        /*+ broadcast(r) */ c.shipment_id,
        c.customer_id,
        c.carrier_code,
        c.price,
        round(r.base_fee + r.per_kg * c.chargeable_kg, 2) as expected_price
    from chargeable c
    left join freight.rate_cards r on r.carrier_code = c.carrier_code
        and r.service = c.service
        and c.chargeable_kg > r.min_kg
        and c.chargeable_kg <= r.max_kg
        and c.booked_on between r.valid_from and coalesce(r.valid_to, '9999-12-31')
),

audited as (
    select
        *,
        price - expected_price as variance,
        case
            when expected_price is null then 'no rate'
            when abs(price - expected_price) <= 0.05 then 'ok'
            when price > expected_price then 'overcharged'
            else 'undercharged'
        end as outcome
    from rated
)

select
    coalesce(carrier_code, 'ALL') as carrier,
    coalesce(outcome, 'ALL') as outcome,
    grouping_id() as level,
    count(*) as shipments,
    sum(variance) as variance,
    max(variance) filter (where outcome = 'overcharged') as worst
from audited
group by rollup (carrier_code, outcome)
order by level, variance desc nulls last
