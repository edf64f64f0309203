{{ config(materialized='incremental', incremental_strategy='append') }}

select landing_id, boat_id, kilos
from {{ ref('stg_landings') }}
{% if is_incremental() %}
where landing_id > (select max(landing_id) from {{ this }})
{% endif %}
