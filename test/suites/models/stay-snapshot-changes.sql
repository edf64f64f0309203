-- The rows that a check-strategy snapshot would insert and close.
with snapshot_query as (
    select
        booking_id,
        status,
        total,
        _loaded_at
    from stay.bookings
    where _op != 'D'
),

snapshotted as (
    select
        *,
        booking_id as unique_key
    from marts.booking_snapshots
    where valid_to is null
),

source_data as (
    select
        *,
        booking_id as unique_key,
        md5(coalesce(cast(status as string), '') || '|' || coalesce(cast(total as string), '')) as row_hash,
        nullif(_loaded_at, _loaded_at) as valid_to
    from snapshot_query
),

insertions as (
    select
        'insert' as change_type,
        uuid() as snapshot_key,
        s.booking_id,
        s.row_hash,
        s._loaded_at as valid_from,
        s.valid_to
    from source_data s
    left outer join snapshotted t on t.unique_key = s.unique_key
    where t.unique_key is null or (t.unique_key is not null and (t.status != s.status or ((t.status is null) and not (s.status is null)) or t.total is distinct from s.total))
),

updates as (
    select
        'update' as change_type,
        t.snapshot_key,
        t.booking_id,
        t.row_hash,
        t.valid_from,
        s._loaded_at as valid_to
    from source_data s
    join snapshotted t on t.unique_key = s.unique_key
    where t.row_hash != s.row_hash
),

deletes as (
    select
        'delete' as change_type,
        t.snapshot_key,
        t.booking_id,
        t.row_hash,
        t.valid_from,
        current_timestamp() as valid_to
    from snapshotted t
    left join source_data s on t.unique_key = s.unique_key
    where s.unique_key is null
)

select *
from insertions
union all
select *
from updates
union all
select *
from deletes
