-- Click position and abandonment for frequent search terms.
with searches as (
    select
        profile_id,
        searched_at,
        lower(trim(regexp_replace(query, '\\s+', ' '))) as term,
        coalesce(parse_url(url, 'QUERY', 'src'), 'direct') as entry_point,
        cardinality(result_ids) as results,
        nullif(array_position(result_ids, clicked_id), 0) as click_rank,
        slice(result_ids, 1, 3) as top_three
    from media.searches
    where dt >= '2099-12-15'
        and query is not null
),

reformulated as (
    select
        *,
        levenshtein(term, lead(term) over (partition by profile_id order by searched_at)) <= 2 as was_retyped
    from searches
),

terms as (
    select
        term,
        entry_point,
        count(*) as searches,
        avg(coalesce(1 / click_rank, 0)) as mrr,
        avg(1 / log2(click_rank + 1)) as dcg,
        count_if(results = 0) as empty_results,
        count_if(click_rank is null and not was_retyped) as abandoned,
        first(top_three) as sample_results
    from reformulated
    group by term, entry_point
    having count(*) > 50
),

exact_titles as (
    select
        lower(name) as term,
        min(title_id) as title_id
    from media.titles
    group by lower(name)
)

select
    t.term,
    t.entry_point,
    t.searches,
    t.mrr,
    t.dcg,
    t.abandoned / t.searches as abandon_rate,
    t.empty_results,
    e.title_id is not null and not array_contains(t.sample_results, e.title_id) as exact_match_buried,
    percent_rank() over (partition by t.entry_point order by t.mrr) as percentile
from terms t
left join exact_titles e on e.term = t.term
