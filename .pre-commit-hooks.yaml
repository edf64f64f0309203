- id: cte-explain
  name: cte-explain
  description: Plans the changed SQL files, and fails on an error or on the findings that --fail-on or the config file names.
  entry: cte-explain --only summary
  language: node
  types: [sql]
  # One run sees the views and tables that the other files define.
  require_serial: true

- id: cte-explain-check
  name: cte-explain check
  description: Compares the plans of the project with its golden files.
  entry: cte-explain check
  language: node
  # A change to a schema, a view or a setting alters the plans of files that did not change.
  pass_filenames: false
  files: (?i)\.(sql|hql|sparksql|py|scala|sc|r|ipynb|plan|json|ya?ml)$
