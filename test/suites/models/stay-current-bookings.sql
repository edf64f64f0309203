-- The latest state of each booking in a change feed, typed and renamed.
with source as (
    select *
    from `spark_catalog`.`stay`.`bookings`
),

latest as (
    select
        *,
        row_number() over (partition by booking_id order by _loaded_at desc) as _rn
    from source
),

renamed as (
    select
        md5(cast(concat(coalesce(cast(booking_id as string), '_dbt_utils_surrogate_key_null_'), '-', coalesce(cast(hotel_id as string), '_dbt_utils_surrogate_key_null_')) as string)) as booking_key,
        booking_id,
        hotel_id,
        guest_id,
        lower(channel) as channel,
        case
            when status in ('CXL', 'cancelled', 'canceled') then 'cancelled'
            when status = 'NS' then 'no_show'
            else lower(status)
        end as status,
        convert_timezone('UTC', 'Europe/Lisbon', booked_at) as booked_at_local,
        check_in,
        check_out,
        datediff(day, check_in, check_out) as nights,
        datediff(check_in, booked_at) as lead_days,
        rooms,
        total::decimal(16, 2) as total,
        extras,
        cast(null as string) as loyalty_tier
    from latest
    where _rn = 1
        and _op <> 'D'
),

with_extras as (
    select
        r.* except (extras),
        j.breakfast::boolean as has_breakfast,
        try_cast(j.parking as decimal(8, 2)) as parking_fee,
        nullif(j.promo, '') as promo_code
    from renamed r
    lateral view json_tuple(r.extras, 'breakfast', 'parking', 'promo') j as breakfast, parking, promo
),

final as (
    select
        *,
        total / nullif(nights * rooms, 0) as nightly_rate,
        dateadd(day, -2, check_in) as free_cancellation_until,
        '3f1c' as _invocation_id
    from with_extras
    where 1 = 1
        and nights > 0
)

select *
from final
