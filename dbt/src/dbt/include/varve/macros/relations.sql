{% macro varve__create_table_as(temporary, relation, sql) -%}
  {{ config.get('sql_header') or '' }}
  {% set contract = config.get('contract') %}
  {% if contract and contract.enforced and not temporary %}{{ get_assert_columns_equivalent(sql) }}{% endif %}
  create or replace table {{ relation }} {{ varve_layout() if not temporary }} as
  {{ sql }}
{%- endmacro %}

{% macro varve__create_view_as(relation, sql) -%}
  {{ config.get('sql_header') or '' }}
  {% set contract = config.get('contract') %}
  {% if contract and contract.enforced %}{{ get_assert_columns_equivalent(sql) }}{% endif %}
  create or replace view {{ relation }} as
  {{ sql }}
{%- endmacro %}

{% macro varve_layout() -%}
  {% for setting, clause in [('partition_by', 'partitioned by'), ('cluster_by', 'cluster by')] if config.get(setting) -%}
    {{ clause }} ({{ varve_list(config.get(setting)) | join(', ') }})
  {% endfor -%}
  {% if config.get('tblproperties') -%}
    tblproperties ({% for key, value in config.get('tblproperties').items() -%}
      {{ adapter.literal(key) }} = {{ adapter.literal(value) }}{{ ', ' if not loop.last }}
    {%- endfor %})
  {%- endif %}
{%- endmacro %}

{% macro varve_list(value) %}{{ return([value] if value is string else value) }}{% endmacro %}

{% macro varve__alter_column_comment(relation, columns) -%}
  {% if relation.is_table %}
    {% set present = adapter.get_columns_in_relation(relation) | map(attribute='name') | map('lower') | list %}
    {% for name, column in columns.items() if name | lower in present and column.description %}
      comment on column {{ relation }}.{{ adapter.quote(name) }} is {{ adapter.literal(column.description) }};
    {% endfor %}
  {% endif %}
{%- endmacro %}

{% macro varve__alter_relation_comment(relation, comment) -%}
  comment on {{ 'view' if relation.is_view else 'table' }} {{ relation }} is {{ adapter.literal(comment) }}
{%- endmacro %}

{% macro varve__alter_relation_add_remove_columns(relation, add_columns, remove_columns) -%}
  {% for column in add_columns or [] %}
    {% do run_query('alter table ' ~ relation ~ ' add column ' ~ column.quoted ~ ' ' ~ column.data_type) %}
  {% endfor %}
  {% for column in remove_columns or [] %}
    {% do run_query('alter table ' ~ relation ~ ' drop column ' ~ column.quoted) %}
  {% endfor %}
{%- endmacro %}

{% macro varve__alter_column_type(relation, name, type) -%}
  {% do run_query('alter table ' ~ relation ~ ' alter column ' ~ adapter.quote(name) ~ ' type ' ~ type) %}
{%- endmacro %}

{% macro varve__get_columns_in_relation(relation) -%}
  {{ return(adapter.get_columns_in_relation(relation)) }}
{%- endmacro %}
