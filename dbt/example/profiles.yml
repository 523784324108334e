shop:
  target: dev
  outputs:
    dev:
      type: varve
      lake: lake
      schema: analytics
      threads: 4
