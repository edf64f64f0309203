-- Hourly occupancy from admissions and discharges.
with stays as (
    select
        e.encounter_id,
        p.facility,
        date_trunc('hour', e.admitted_at) as from_hour,
        date_trunc('hour', coalesce(e.discharged_at, current_timestamp())) as to_hour
    from clinic.encounters e
    left join clinic.providers p on p.provider_id = e.provider_id
    where e.kind in ('inpatient', 'observation')
        and e.admit_date >= current_date() - 120
),

movements as (
    select
        facility,
        from_hour as at_hour,
        1 as delta
    from stays
    union all
    select
        facility,
        to_hour + interval 1 hour,
        -1
    from stays
),

census as (
    select
        facility,
        at_hour,
        sum(sum(delta)) over (partition by facility order by at_hour rows between unbounded preceding and current row) as occupied
    from movements
    group by facility, at_hour
),

daily as (
    select
        facility,
        to_date(at_hour) as census_date,
        max(occupied) as peak,
        max_by(hour(at_hour), occupied) as peak_hour,
        percentile_approx(occupied, 0.5) as typical
    from census
    group by 1, 2
)

select
    d.*,
    c.is_holiday,
    date_format(d.census_date, 'EEEE') as weekday_name,
    d.peak - avg(d.peak) over (partition by d.facility order by d.census_date rows between 7 preceding and 1 preceding) as above_last_week
from daily d
join util.calendar c on c.date_day = d.census_date
