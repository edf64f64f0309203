-- Retention and revenue per install by acquisition network.
with installs as (
    select
        player_id,
        to_date(installed_at) as installed_on,
        platform,
        coalesce(network, 'organic') as network
    from game.players
    where installed_at >= '2099-09-01'
        and installed_at < '2099-12-01'
        and country not in ('ZZ', '')
),

activity as (
    select distinct
        player_id,
        match_date
    from game.matches
    lateral view explode(players.player_id) p as player_id
    where match_date >= '2099-09-01'
),

retention as (
    select
        i.player_id,
        max(datediff(a.match_date, i.installed_on) = 1) as d1,
        max(datediff(a.match_date, i.installed_on) = 7) as d7,
        bit_or(shiftleft(1L, datediff(a.match_date, i.installed_on))) as active_days
    from installs i
    join activity a on a.player_id = i.player_id
        and a.match_date between i.installed_on and i.installed_on + 30
    group by i.player_id
),

spend as (
    select
        i.player_id,
        sum(case when p.bought_at < i.installed_on + interval 7 days then p.cents end) / 100.0 as revenue_d7,
        sum(p.cents) / 100.0 * 0.7 as net_revenue
    from installs i
    join game.purchases p on p.player_id = i.player_id
    where not coalesce(p.refunded, false)
    group by i.player_id
)

select
    trunc(i.installed_on, 'week') as cohort,
    i.network,
    i.platform,
    count(*) as installs,
    count_if(r.d1) / count(*) as d1_retention,
    count_if(r.d7) / count(*) as d7_retention,
    avg(bit_count(r.active_days)) as days_played,
    count(s.player_id) as payers,
    sum(s.revenue_d7) / count(*) as arpi_d7,
    sum(s.net_revenue) / count(*) as net_ltv
from installs i
left join retention r on r.player_id = i.player_id
left join spend s on s.player_id = i.player_id
group by 1, 2, 3
