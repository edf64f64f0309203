{{ config(materialized='view') }}

select port_id, sum(kilos) as kilos, landed_on
from {{ ref('stg_landings') }}
group by port_id, landed_on
