-- Appends the days since the last load, filling short gaps in readings.
insert into marts.daily_meter_usage partition (read_date)
with watermark as (
    select date_add(max(read_date), 1) as since
    from marts.daily_meter_usage
),

readings as (
    select
        meter_id,
        read_at,
        read_date,
        case when flags & 4 = 0 and not isnan(kwh) and kwh >= 0 then kwh end as kwh,
        bit_count(flags) as flag_count
    from grid.readings
    where read_date >= (select since from watermark)
),

filled as (
    select
        *,
        last_value(kwh) ignore nulls over (partition by meter_id order by read_at rows between 4 preceding and current row) as before,
        first_value(kwh) ignore nulls over (partition by meter_id order by read_at rows between current row and 4 following) as after
    from readings
),

estimated as (
    select
        meter_id,
        read_date,
        read_at,
        kwh is null as is_estimate,
        coalesce(kwh, (before + after) / 2, before, 0) as kwh,
        flag_count
    from filled
),

daily as (
    select
        meter_id,
        read_date,
        sum(kwh) as kwh,
        sum(case when hour(read_at) between 16 and 19 and weekday(read_date) < 5 then kwh else 0 end) as peak_kwh,
        avg(int(is_estimate)) as estimated_share,
        max(flag_count) as flag_count,
        count(*) as intervals
    from estimated
    group by meter_id, read_date
)

select
    meter_id,
    kwh,
    peak_kwh,
    case
        when intervals < 48 then 'incomplete'
        when estimated_share > 0.1 or flag_count > 2 then 'estimated'
        else 'actual'
    end as quality,
    current_timestamp() as built_at,
    read_date
from daily
distribute by read_date
