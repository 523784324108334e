{{ config(materialized='table') }}

select * from {{ ref('totals') }} order by amount desc limit 1
