{# Every strategy is one statement, and so one commit. #}
{% macro varve_build_increment() %}
  {% set key = config.get('unique_key') %}
  {% set strategy = config.get('incremental_strategy') or 'merge' %}
  {% if strategy not in ('append', 'merge', 'delete+insert') %}
    {% do exceptions.raise_compiler_error('the incremental strategy is append, merge or delete+insert, and not ' ~ strategy) %}
  {% endif %}
  {% set source = adapter.temporary_view(sql) %}
  {% set change = incremental_validate_on_schema_change(config.get('on_schema_change'), default='ignore') %}
  {% set columns = process_schema_changes(change, source, this) or adapter.get_columns_in_relation(this) %}
  {% set names = columns | map(attribute='quoted') | list %}
  {% set insert %}insert ({{ names | join(', ') }}) values (DBT_INTERNAL_SOURCE.{{ names | join(', DBT_INTERNAL_SOURCE.') }}){% endset %}
  {% set conditions = varve_list(config.get('predicates') or config.get('incremental_predicates') or []) | list %}
  {% call statement('main') %}
    {% if strategy == 'append' or not key %}
      insert into {{ this }} ({{ names | join(', ') }}) select {{ names | join(', ') }} from {{ source }}
    {% elif strategy == 'merge' %}
      {% for column in varve_list(key) %}{% do conditions.append('DBT_INTERNAL_SOURCE.' ~ column ~ ' <=> DBT_INTERNAL_DEST.' ~ column) %}{% endfor %}
      merge into {{ this }} as DBT_INTERNAL_DEST using {{ source }} as DBT_INTERNAL_SOURCE on ({{ conditions | join(') and (') }})
      when matched then update set
        {% for column in get_merge_update_columns(config.get('merge_update_columns'), config.get('merge_exclude_columns'), columns) %}
          {{ column }} = DBT_INTERNAL_SOURCE.{{ column }}{{ ',' if not loop.last }}
        {% endfor %}
      when not matched then {{ insert }}
    {% else %}
      {% set keys %}{% for column in varve_list(key) %}{{ column }} as dbt_key_{{ loop.index }}, {% endfor %}{% endset %}
      {% for column in varve_list(key) %}{% do conditions.append('dbt_key_' ~ loop.index ~ ' <=> DBT_INTERNAL_DEST.' ~ column) %}{% endfor %}
      merge into {{ this }} as DBT_INTERNAL_DEST
      using (
        select {{ keys }} false as dbt_deletes, struct({{ names | join(', ') }}) as dbt_row from {{ source }}
        union all
        select *, true, null from (select distinct {{ keys | trim | trim(',') }} from {{ source }})
      ) as DBT_INTERNAL_SOURCE on dbt_deletes and ({{ conditions | join(') and (') }})
      when matched then delete
      when not matched and not dbt_deletes then insert ({{ names | join(', ') }}) values (dbt_row.{{ names | join(', dbt_row.') }})
    {% endif %}
  {% endcall %}
{% endmacro %}
