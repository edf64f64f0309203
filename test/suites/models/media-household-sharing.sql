-- Households that stream from too many places.
with profiles as (
    select
        profile_id,
        household_id,
        plan,
        coalesce(settings['home_country'], 'unknown') as home_country,
        cast(settings['max_streams'] as int) as max_streams
    from media.profiles
    where created_at < current_date() - 30
),

plays as materialized (
    select
        pr.household_id,
        pr.plan,
        pr.home_country,
        pr.max_streams,
        p.play_id,
        p.country,
        p.device.kind as device_kind,
        p.started_ms,
        p.started_ms + p.seconds_watched * 1000 as ended_ms
    from media.plays p
    join profiles pr on pr.profile_id = p.profile_id
    where p.dt >= '2099-12-25'
),

overlaps as (
    select
        a.household_id,
        count(*) as concurrent_pairs
    from plays a
    join plays b on b.household_id = a.household_id
        and b.play_id > a.play_id
        and b.started_ms < a.ended_ms
        and a.started_ms < b.ended_ms
        and a.country != b.country
    group by a.household_id
),

footprint as (
    select
        household_id,
        plan,
        max(max_streams) as max_streams,
        collect_set(country) as countries,
        count_if(country <> home_country and device_kind = 'tv') as away_tv_plays
    from plays
    group by household_id, plan
)

select
    f.household_id,
    f.plan,
    f.countries,
    f.away_tv_plays,
    o.concurrent_pairs,
    pmod(hash(f.household_id), 100) < 10 as in_holdout
from footprint f
left join overlaps o on o.household_id = f.household_id
where size(f.countries) > f.max_streams or o.concurrent_pairs > 5
