-- Stock on hand valued first in, first out.
with moves as (
    select *
    from freight.stock_moves
    where moved_at < date_trunc('month', current_timestamp())
        and reason != 'recount'
),

receipts as (
    select
        depot_id,
        sku,
        moved_at,
        quantity,
        unit_cost,
        sum(quantity) over (partition by depot_id, sku order by moved_at, move_id) as received_to_date
    from moves
    where quantity > 0
),

issues as (
    select
        depot_id,
        sku,
        -sum(quantity) as issued,
        max(moved_at) as last_issued_at
    from moves
    where quantity < 0
    group by depot_id, sku
),

layers as (
    select
        r.depot_id,
        r.sku,
        r.unit_cost,
        datediff(current_date(), r.moved_at) as age_days,
        greatest(0, least(r.quantity, r.received_to_date - ifnull(i.issued, 0))) as remaining,
        i.last_issued_at
    from receipts r
    left join issues i on i.depot_id = r.depot_id
        and i.sku = r.sku
),

final as (
    select
        depot_id,
        split_part(sku, '-', 1) as family,
        sum(remaining) as units,
        cast(sum(remaining * unit_cost) as decimal(18, 2)) as stock_value,
        sum(case when age_days > 180 then remaining * unit_cost else 0 end) as aged_value,
        sum(remaining * age_days) / sum(remaining) as weighted_age,
        bool_and(last_issued_at is null) as never_issued
    from layers
    where remaining > 0
    group by depot_id, family
)

select
    *,
    aged_value / stock_value as aged_share
from final
