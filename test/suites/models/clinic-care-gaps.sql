-- Diabetic patients who lack a recent test or visit.
with diagnoses as (
    select
        e.patient_id,
        e.admit_date,
        dx.code
    from clinic.encounters e
    lateral view explode(e.diagnoses) t as dx
    where e.admit_date > add_months(current_date, -24)
),

diabetics as (
    select
        patient_id,
        max(admit_date) as last_coded_on
    from diagnoses
    where code like 'E10%' or code like 'E11%'
    group by patient_id
),

hospice as (
    select distinct patient_id
    from diagnoses
    where code = 'Z51.5'
),

cohort as (
    select
        p.patient_id,
        p.sex,
        substring(p.zip, 1, 3) as zip3,
        array_contains(p.allergies, 'metformin') as metformin_allergy,
        d.last_coded_on
    from clinic.patients p
    join diabetics d on d.patient_id = p.patient_id
    where p.patient_id not in (select patient_id from hospice)
        and p.sex in ('F', 'M')
),

gaps as (
    select
        c.*,
        'a1c' as gap
    from cohort c
    where not exists (
        select 1
        from clinic.lab_results l
        where l.patient_id = c.patient_id
            and l.loinc = '4548-4'
            and l.collected_at >= current_timestamp() - interval 6 months
    )
    union all
    select
        c.*,
        'visit' as gap
    from cohort c
    where c.last_coded_on < date_sub(current_date, 365)
)

select
    patient_id,
    zip3,
    metformin_allergy,
    array_join(array_sort(collect_set(gap)), '|') as open_gaps
from gaps
group by all
