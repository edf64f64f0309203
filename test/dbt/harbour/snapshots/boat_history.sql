{% snapshot boat_history %}
{{ config(unique_key='boat_id', strategy='timestamp', updated_at='changed_at', file_format='delta') }}

select * from {{ ref('stg_boats') }}
{% endsnapshot %}
