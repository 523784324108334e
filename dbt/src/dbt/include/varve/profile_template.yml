fixed:
  type: varve
prompts:
  lake:
    hint: a folder, or a URI such as s3://bucket/lake
  schema:
    default: analytics
  threads:
    type: int
    default: 4
