{{ config(materialized='materialized_view') }}

select region, manager, sum(amount) as amount
from {{ ref('orders') }} join {{ ref('regions') }} using (region)
group by all
