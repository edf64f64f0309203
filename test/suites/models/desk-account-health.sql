-- A renewal risk score from several summaries of the same tickets.
with tickets as (
    select
        *,
        get_json_object(custom_fields, '$.product_area') as product_area
    from desk.tickets
    where created_at > current_date() - interval 180 days
),

volume as (
    select
        org_id,
        count(*) as tickets,
        sum(case when created_at > current_date() - interval 30 days then 1 else 0 end) as recent_tickets
    from tickets
    group by org_id
),

sentiment as (
    select
        org_id,
        avg(csat) as csat
    from tickets
    where csat is not null
    group by org_id
),

escalations as (
    select
        org_id,
        count(*) as escalations,
        max(created_at) as last_escalated_at
    from tickets
    where priority = 'urgent' or subject ilike any ('%outage%', '%cancel%', '%refund%')
    group by org_id
),

top_area as (
    select
        org_id,
        product_area
    from (
        select
            org_id,
            product_area,
            row_number() over (partition by org_id order by count(*) desc) as rn
        from tickets
        where product_area is not null
        group by org_id, product_area
    ) ranked
    where rn = 1
),

scored as (
    select
        o.org_id,
        o.name,
        o.arr,
        o.renews_on,
        a.product_area,
        100 - least(40, 10 * coalesce(e.escalations, 0)) - case when s.csat < 3 then 30 when s.csat < 4 then 10 else 0 end - if(v.recent_tickets > v.tickets / 3, 15, 0) as health
    from desk.orgs o
    left join volume v using (org_id)
    left join sentiment s using (org_id)
    left join escalations e using (org_id)
    left join top_area a using (org_id)
    where o.renews_on between current_date() and last_day(add_months(current_date(), 3))
)

select
    *,
    to_char(arr, '999,999,999,999.99') as arr_text,
    sum(arr) over (order by health, org_id) as cumulative_arr_at_risk
from scored
where health < 70
