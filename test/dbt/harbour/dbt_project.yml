name: harbour
profile: harbour

flags:
  send_anonymous_usage_stats: false

models:
  harbour:
    +materialized: table
    +file_format: parquet
    staging:
      +materialized: view
    intermediate:
      +materialized: ephemeral

seeds:
  +file_format: parquet
