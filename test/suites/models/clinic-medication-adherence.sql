-- Proportion of days covered for each patient and drug class.
with params as (
    select
        date '2099-01-01' as period_start,
        date '2099-12-31' as period_end
),

fills as (
    select
        rx.patient_id,
        rx.drug_class,
        rx.filled_on,
        least(date_add(rx.filled_on, rx.days_supply - 1), params.period_end) as covered_until
    from clinic.prescriptions rx
    cross join params
    where rx.filled_on between params.period_start and params.period_end
        and rx.days_supply > 0
        and rx.drug_class in ('statin', 'ras', 'diabetes')
),

covered_days as (
    select distinct
        patient_id,
        drug_class,
        explode(sequence(filled_on, covered_until)) as covered_on
    from fills
),

eligible as (
    select
        patient_id,
        drug_class,
        min(filled_on) as index_date,
        count(distinct filled_on) as fill_count
    from fills
    group by patient_id, drug_class
    having count(distinct filled_on) >= 2
),

coverage as (
    select
        e.patient_id,
        e.drug_class,
        count(c.covered_on) / (datediff((select period_end from params), e.index_date) + 1) as pdc
    from eligible e
    left join covered_days c on c.patient_id = e.patient_id
        and c.drug_class = e.drug_class
    group by e.patient_id, e.drug_class, e.index_date
)

select
    drug_class,
    count(1) as members,
    avg(pdc) as mean_pdc,
    avg(if(pdc >= 0.8, 1, 0)) as adherent_share
from coverage
group by drug_class
