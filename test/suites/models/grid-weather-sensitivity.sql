-- Each site's load regressed on heating degree days.
with weather as (
    select
        station_id,
        observed_on,
        greatest(15.5 - (min_c + max_c) / 2, 0) as hdd,
        greatest((min_c + max_c) / 2 - 22, 0) as cdd
    from grid.weather
),

workdays as (
    select date_day
    from util.calendar
    where fiscal_year = 2099
        and not is_weekend
        and not is_holiday
),

usage as (
    select
        m.site_id,
        m.tariff,
        u.read_date,
        w.hdd,
        w.cdd,
        sum(u.kwh) as kwh
    from marts.daily_meter_usage u
    join workdays d on d.date_day = u.read_date
    join grid.meters m on m.meter_id = u.meter_id
    join weather w on w.station_id = m.station_id
        and w.observed_on = u.read_date
    where u.quality = 'actual'
        and m.has_solar is not true
    group by 1, 2, 3, 4, 5
),

fits as (
    select
        site_id,
        tariff,
        regr_slope(kwh, hdd) as kwh_per_hdd,
        regr_intercept(kwh, hdd) as base_load,
        regr_r2(kwh, hdd) as fit,
        corr(kwh, cdd) as cooling_correlation,
        count(*) as days
    from usage
    group by site_id, tariff
)

select
    site_id,
    tariff,
    round(base_load, 3) as base_load,
    round(kwh_per_hdd, 3) as kwh_per_hdd,
    base_load * 365 + kwh_per_hdd * (
        select sum(hdd) / count(distinct station_id)
        from weather
        where year(observed_on) = 2098
    ) as normal_year_kwh,
    case
        when fit > 0.6 and kwh_per_hdd > 1 then 'electric heating'
        when nanvl(cooling_correlation, 0) > 0.5 then 'air conditioning'
        else 'flat'
    end as profile,
    cume_dist() over (partition by tariff order by base_load) as base_load_rank
from fits
where days >= 120
