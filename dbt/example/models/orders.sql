select id, region, amount, updated_at from {{ source('raw', 'orders') }}
