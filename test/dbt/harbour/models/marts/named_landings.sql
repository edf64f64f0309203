{{ config(
    pre_hook='set spark.sql.autoBroadcastJoinThreshold = -1',
    post_hook='reset spark.sql.autoBroadcastJoinThreshold'
) }}

select l.landing_id, b.name
from {{ ref('stg_landings') }} l
join {{ ref('stg_boats') }} b on b.boat_id = l.boat_id
