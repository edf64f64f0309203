select boat_id, max(kilos) as kilos from {{ ref('boat_landings') }} group by boat_id
