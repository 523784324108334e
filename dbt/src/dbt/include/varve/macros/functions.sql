{% macro varve__current_timestamp() %}current_timestamp(){% endmacro %}

{% macro varve__hash(field) %}md5(cast({{ field }} as string)){% endmacro %}

{% macro varve__safe_cast(field, type) %}try_cast({{ field }} as {{ type }}){% endmacro %}

{% macro varve__escape_single_quotes(text) %}{{ text | replace("\\", "\\\\") | replace("'", "\\'") }}{% endmacro %}

{% macro varve__dateadd(datepart, interval, from) %}timestampadd({{ datepart }}, {{ interval }}, {{ from }}){% endmacro %}

{# dbt counts the boundaries that lie between two times. #}
{% macro varve__datediff(first, second, datepart) -%}
  timestampdiff({{ datepart }}, date_trunc('{{ datepart }}', {{ first }}), date_trunc('{{ datepart }}', {{ second }}))
{%- endmacro %}

{% macro varve__array_construct(inputs, data_type) -%}
  cast(array({{ inputs | join(', ') }}) as array<{{ data_type }}>)
{%- endmacro %}

{% macro varve__array_concat(first, second) %}concat({{ first }}, {{ second }}){% endmacro %}
