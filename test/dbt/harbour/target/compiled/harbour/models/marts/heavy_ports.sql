

select port_id, count(*) as landings from heavy group by port_id