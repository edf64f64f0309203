sources:
  - name: raw
    tables:
      - name: landings
      - name: boats
      - name: pings

models:
  - name: boat_totals
    columns:
      - name: boat_id
        data_tests: [not_null]
