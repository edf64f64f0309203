{{ config(materialized='incremental', incremental_strategy='merge', unique_key='species', file_format='delta') }}

select species, avg(price / kilos) as per_kilo
from {{ ref('stg_landings') }}
group by species
