-- Win rates of each hero against each other, with a confidence bound.
with participants as (
    select
        match_id,
        map_name,
        inline(players)
    from game.matches
    where mode = 'ranked'
        and match_date >= date_sub(current_date(), 28)
        and size(players) = 10
),

rated as (
    select
        p.match_id,
        p.team,
        p.hero,
        p.won,
        (p.kills + 0.5) / greatest(p.deaths, 1) as kd,
        floor(pl.rating / 500) * 500 as bracket
    from participants p
    join game.players pl on pl.player_id = p.player_id
    where pl.rating >= 1000
),

pairs as (
    select
        a.bracket,
        a.hero,
        b.hero as opponent,
        count(*) as games,
        avg(case when a.won then 1 else 0 end) as p,
        avg(a.kd) as kd
    from rated a
    join participants b on b.match_id = a.match_id
        and b.team <> a.team
    group by 1, 2, 3
),

bounded as (
    select
        *,
        (p + 1.96 * 1.96 / (2 * games) - 1.96 * sqrt((p * (1 - p) + 1.96 * 1.96 / (4 * games)) / games)) / (1 + 1.96 * 1.96 / games) as lower_bound
    from pairs
    where games >= 200
),

ranked as (
    select
        *,
        dense_rank() over (partition by bracket, opponent order by lower_bound desc) as counter_rank
    from bounded
)

select
    bracket,
    opponent,
    hero as counter_pick,
    games,
    round(p, 3) as win_rate,
    round(kd, 2) as kd,
    counter_rank
from ranked
where counter_rank <= 3
order by bracket, opponent, counter_rank
