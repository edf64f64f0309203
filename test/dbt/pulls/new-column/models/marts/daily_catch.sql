{{ config(materialized='incremental', incremental_strategy='insert_overwrite', partition_by=['landed_on']) }}

select port_id, sum(kilos) as kilos, count(*) as landings, landed_on
from {{ ref('stg_landings') }}
{% if is_incremental() %}
where landed_on >= (select max(landed_on) from {{ this }})
{% endif %}
group by port_id, landed_on
