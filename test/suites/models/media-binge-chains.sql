-- Runs of consecutive episodes watched in one sitting.
with plays as (
    select
        profile_id,
        title_id,
        timestamp_millis(started_ms) as started_at,
        seconds_watched
    from media.plays
    where dt between '2099-12-01' and '2099-12-31'
        and seconds_watched >= 120
),

episodes as (
    select
        p.*,
        t.series_id,
        t.season * 100 + t.episode as ordinal,
        p.seconds_watched / t.runtime_seconds as completion
    from plays p
    inner join media.titles t on t.title_id = p.title_id
    where t.series_id is not null
),

breaks as (
    select
        *,
        case
            when ordinal - lag(ordinal) over w = 1 and unix_seconds(started_at) - unix_seconds(lag(started_at) over w) - lag(seconds_watched) over w < 900 then 0
            else 1
        end as starts_chain
    from episodes
    window w as (partition by profile_id, series_id order by started_at)
),

numbered as (
    select
        *,
        sum(starts_chain) over (partition by profile_id, series_id order by started_at) as chain
    from breaks
),

chains as (
    select
        profile_id,
        series_id,
        chain,
        count(*) as episodes,
        every(completion > 0.9) as finished_all,
        min(started_at) as began_at
    from numbered
    group by 1, 2, 3
)

select
    c.series_id,
    pr.plan,
    approx_count_distinct(c.profile_id) as bingers,
    avg(c.episodes) as mean_length,
    avg(int(c.finished_all)) as finish_rate,
    avg(case when dayofweek(c.began_at) in (1, 7) then 1.0 else 0.0 end) as weekend_share
from chains c
join media.profiles pr on pr.profile_id = c.profile_id
    and not pr.is_kids
where c.episodes >= 3
group by c.series_id, pr.plan
