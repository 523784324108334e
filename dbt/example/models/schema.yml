sources:
  - name: raw
    tables:
      - name: orders
        config:
          loaded_at_field: updated_at
          freshness:
            warn_after: {count: 1, period: day}

models:
  - name: orders
    description: Today's orders
    columns:
      - name: id
        data_tests: [unique, not_null]
      - name: region
        data_tests:
          - relationships:
              arguments: {to: ref('regions'), field: region}
  - name: best_region
    description: The region that sold most
    columns:
      - name: amount
        description: In euros

unit_tests:
  - name: the_highest_wins
    model: best_region
    given:
      - input: ref('totals')
        rows: [{region: a, amount: 1}, {region: b, amount: 2}]
    expect:
      rows: [{region: b}]
