
    
    



select boat_id
from harbour.boat_totals
where boat_id is null


