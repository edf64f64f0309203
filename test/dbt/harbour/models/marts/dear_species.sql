select species from {{ ref('species_prices') }} where per_kilo > 20
