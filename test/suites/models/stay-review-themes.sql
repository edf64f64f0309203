-- Review scores by aspect, shrunk towards the brand's mean, with complaint words.
with reviews as (
    select
        b.hotel_id,
        r.review_id,
        r.cleanliness,
        r.comfort,
        r.staff,
        r.body,
        exp(-datediff(current_date(), r.written_on) / 365.0) as weight
    from stay.reviews r
    join stay.bookings b on b.booking_id = r.booking_id
    where r.written_on >= '2097-01-01'
),

aspects as (
    select
        hotel_id,
        aspect,
        score,
        weight
    from reviews
    unpivot (score for aspect in (cleanliness, comfort, staff))
),

scores as (
    select
        h.brand,
        h.name,
        a.hotel_id,
        a.aspect,
        sum(a.score * a.weight) as points,
        sum(a.weight) as weight
    from aspects a
    join stay.hotels h on h.hotel_id = a.hotel_id
    where arrays_overlap(h.amenities, array('spa', 'pool'))
    group by all
),

shrunk as (
    select
        *,
        (points + 20 * sum(points) over (partition by brand, aspect) / sum(weight) over (partition by brand, aspect)) / (weight + 20) as score
    from scores
),

complaints as (
    select
        hotel_id,
        map_from_entries(collect_list(struct(word, mentions))) as words
    from (
        select
            hotel_id,
            word,
            count(*) as mentions
        from reviews
        lateral view explode(regexp_extract_all(lower(body), '(noisy|dirty|rude|broken)', 1)) w as word
        where least(cleanliness, comfort, staff) <= 2
        group by hotel_id, word
    )
    group by hotel_id
)

select
    s.brand,
    s.name,
    s.aspect,
    round(s.score, 2) as score,
    c.words['noisy'] as noise_mentions,
    map_keys(map_filter(c.words, (word, mentions) -> mentions >= 10)) as frequent_complaints
from shrunk s
left join complaints c on c.hotel_id = s.hotel_id
