-- Thirty-day readmission rates by facility and principal diagnosis.
with encounters as (
    select *
    from clinic.encounters
    where admit_date >= '2098-01-01'
),

providers as (
    select *
    from clinic.providers
),

patients as (
    select *
    from clinic.patients
),

inpatient as (
    select
        encounter_id,
        patient_id,
        provider_id,
        admitted_at,
        discharged_at,
        datediff(discharged_at, admitted_at) as length_of_stay,
        left(filter(diagnoses, d -> d.seq = 1)[0].code, 3) as principal_dx,
        total_charge
    from encounters
    where lower(kind) = 'inpatient'
        and disposition not in ('expired', 'transfer')
        and discharged_at is not null
),

sequenced as (
    select
        *,
        lead(admitted_at) over (partition by patient_id order by admitted_at) as next_admitted_at
    from inpatient
),

flagged as (
    select
        s.*,
        p.facility,
        floor(months_between(s.admitted_at, pt.birth_date) / 12) as age,
        coalesce(datediff(s.next_admitted_at, s.discharged_at) between 0 and 30, false) as is_readmitted
    from sequenced s
    inner join providers p on s.provider_id = p.provider_id
    inner join patients pt on s.patient_id = pt.patient_id
),

final as (
    select
        facility,
        principal_dx,
        count(*) as discharges,
        count_if(is_readmitted) as readmissions,
        round(100.0 * count_if(is_readmitted) / count(*), 1) as readmission_pct,
        avg(length_of_stay) as avg_stay,
        sum(total_charge) as charges
    from flagged
    where age >= 65
    group by 1, 2
    having count(*) >= 25
)

select *
from final
order by readmission_pct desc
