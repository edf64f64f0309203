-- Lab values cleaned from free text, with each patient's latest abnormal result.
with source as (
    select *
    from clinic.lab_results
    where result_year between year(current_date()) - 2 and year(current_date())
),

cleaned as (
    select
        result_id,
        patient_id,
        upper(trim(loinc)) as loinc,
        try_cast(regexp_replace(raw_value, '[<>=\\s]', '') as double) as value,
        raw_value like '<%' as below_detection,
        nullif(lower(unit), '') as unit,
        low,
        high,
        collected_at
    from source
    where raw_value rlike '[0-9]'
),

converted as (
    select
        * except (value, unit),
        case
            when loinc = '2345-7' and unit = 'mmol/l' then value * 18.016
            when loinc = '2160-0' and unit = 'umol/l' then value / 88.42
            else value
        end as value
    from cleaned
),

graded as (
    select
        *,
        case when value < low then 'low' when value > high then 'high' else 'normal' end as flag,
        value - lag(value) over (partition by patient_id, loinc order by collected_at) as change,
        row_number() over (partition by patient_id, loinc order by collected_at desc, result_id desc) as recency
    from converted
    where value is not null
)

select
    p.mrn,
    concat(initcap(p.last_name), ', ', substr(p.first_name, 1, 1), '.') as display_name,
    p.address.state,
    g.loinc,
    round(g.value, 2) as value,
    g.flag,
    g.change,
    g.below_detection,
    date_format(g.collected_at, 'yyyy-MM-dd HH:mm') as collected
from graded g
join clinic.patients p using (patient_id)
where g.recency = 1
    and g.flag <> 'normal'
    and p.deceased_at is null
