{{ config(
    pre_hook="cache lazy table heavy as select port_id, kilos from {{ ref('stg_landings') }} where kilos > 500",
    post_hook='drop view heavy'
) }}

select port_id, count(*) as landings from heavy group by port_id
