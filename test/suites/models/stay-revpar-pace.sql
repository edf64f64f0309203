-- Occupancy and revenue per room against the same night last year.
with room_nights as (
    select
        b.hotel_id,
        b.channel,
        date_add(b.check_in, n.pos) as night,
        b.rooms,
        b.total / datediff(b.check_out, b.check_in) as revenue
    from stay.bookings b, lateral posexplode(split(space(datediff(b.check_out, b.check_in) - 1), ' ')) n
    where b.status not in ('cancelled', 'no_show')
        and b.check_out > b.check_in
),

nightly as (
    select
        hotel_id,
        night,
        sum(rooms) as rooms_sold,
        sum(revenue) as revenue,
        sum(case when channel = 'direct' then revenue end) as direct_revenue
    from room_nights
    group by hotel_id, night
),

paced as (
    select
        h.brand,
        h.city,
        h.room_count,
        ty.night,
        ty.rooms_sold,
        ty.revenue,
        ty.direct_revenue,
        ly.revenue as revenue_last_year
    from nightly ty
    join stay.hotels h on h.hotel_id = ty.hotel_id
    left join nightly ly on ly.hotel_id = ty.hotel_id
        and ly.night = date_sub(ty.night, 364)
    where ty.night between current_date() and current_date() + 90
)

select
    brand,
    city,
    date_trunc('week', night) as week,
    sum(rooms_sold) / sum(room_count) as occupancy,
    sum(revenue) / sum(rooms_sold) as adr,
    sum(revenue) / sum(room_count) as revpar,
    sum(direct_revenue) / sum(revenue) as direct_share,
    (sum(revenue) - sum(revenue_last_year)) / sum(revenue_last_year) * 100 as pace_pct
from paced
group by brand, city, date_trunc('week', night)
