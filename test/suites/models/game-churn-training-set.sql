-- A sampled, labelled feature table with a stable split.
create table marts.churn_training using parquet as
with sampled as (
    select
        player_id,
        platform,
        rating,
        installed_at,
        rand(42) as draw
    from game.players
    where installed_at < '2099-10-01'
),

population as (
    select *
    from sampled
    where draw < 0.1
),

games as (
    select
        p.player_id,
        p.won,
        p.hero,
        m.match_date
    from game.matches m
    lateral view explode(m.players) t as p
    where m.match_date between '2099-10-01' and '2099-12-31'
),

features as (
    select
        g.player_id,
        count(*) as games,
        avg(int(g.won)) as win_rate,
        size(collect_set(g.hero)) as heroes,
        datediff('2099-11-30', max(g.match_date)) as days_idle
    from games g
    where g.match_date <= '2099-11-30'
        and g.player_id in (select player_id from population)
    group by g.player_id
),

returned as (
    select distinct player_id
    from games
    where match_date > '2099-11-30'
),

assembled as (
    select
        p.player_id,
        array(log1p(f.games), f.win_rate, f.heroes, f.days_idle, (p.rating - avg(p.rating) over ()) / stddev(p.rating) over ()) as features,
        int(p.platform = 'ios') as is_ios,
        (
            select coalesce(sum(cents), 0)
            from game.purchases b
            where b.player_id = p.player_id
                and b.bought_at < '2099-12-01'
        ) as cents_spent,
        if(r.player_id is null, 1, 0) as label
    from population p
    join features f on f.player_id = p.player_id
    left join returned r on r.player_id = p.player_id
)

select
    *,
    case
        when abs(xxhash64(player_id, 'split')) % 10 < 8 then 'train'
        else 'test'
    end as split
from assembled
