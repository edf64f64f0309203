{{ config(clustered_by=['boat_id'], buckets=8) }}

select boat_id, species, kilos from {{ ref('stg_landings') }}
