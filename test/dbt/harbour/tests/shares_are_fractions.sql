select * from {{ ref('port_shares') }} where share not between 0 and 1
