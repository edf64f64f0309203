

select boat_id, species, kilos from harbour.stg_landings