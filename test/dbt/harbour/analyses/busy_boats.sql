select boat_id from {{ ref('boat_totals') }} where kilos > 1000
