{# Each replaces its relation in one commit and under one name, so that the views that read it stay incremental. #}
{% macro varve_materialize(relation, build) %}
  {{ run_hooks(pre_hooks, inside_transaction=false) }}
  {{ run_hooks(pre_hooks, inside_transaction=true) }}
  {% set existing = load_cached_relation(this) %}
  {% if existing is not none and existing.type != relation.type and model.resource_type != 'snapshot' %}
    {% do adapter.drop_relation(existing) %}
  {% endif %}
  {% do build() %}
  {% if model.resource_type != 'snapshot' and not relation.is_materialized_view %}
    {% do persist_docs(relation, model) %}
  {% endif %}
  {{ run_hooks(post_hooks, inside_transaction=true) }}
  {{ run_hooks(post_hooks, inside_transaction=false) }}
  {{ return({'relations': [relation]}) }}
{% endmacro %}

{% macro varve_build_table() %}
  {% call statement('main') %}{{ create_table_as(false, this, sql) }}{% endcall %}
{% endmacro %}

{% macro varve_build_view() %}
  {% call statement('main') %}{{ create_view_as(this, sql) }}{% endcall %}
{% endmacro %}

{% macro varve_build_materialized_view() %}
  {% call statement('main') %}
    create or refresh materialized view {{ this }} {{ varve_layout() }}
    {% if config.persist_relation_docs() and model.description %}comment {{ adapter.literal(model.description) }}{% endif %}
    {% if config.get('refresh_policy') %}refresh policy {{ config.get('refresh_policy') }}{% endif %}
    as {{ sql }}
    {% if should_full_refresh() %}; refresh materialized view {{ this }} full{% endif %}
  {% endcall %}
{% endmacro %}

{% macro varve_build_snapshot() %}
  {% call statement('main') %}{{ adapter.stage_snapshot(this, model.compiled_code, model.config) }}{% endcall %}
{% endmacro %}

{% materialization table, adapter='varve' %}
  {{ return(varve_materialize(this.incorporate(type='table'), varve_build_table)) }}
{% endmaterialization %}

{% materialization view, adapter='varve' %}
  {{ return(varve_materialize(this.incorporate(type='view'), varve_build_view)) }}
{% endmaterialization %}

{% materialization materialized_view, adapter='varve' %}
  {{ return(varve_materialize(this.incorporate(type='materialized_view'), varve_build_materialized_view)) }}
{% endmaterialization %}

{% materialization snapshot, adapter='varve' %}
  {{ return(varve_materialize(this.incorporate(type='table'), varve_build_snapshot)) }}
{% endmaterialization %}

{% materialization incremental, adapter='varve' %}
  {% set existing = load_cached_relation(this) %}
  {% set anew = existing is none or not existing.is_table or should_full_refresh() %}
  {{ return(varve_materialize(this.incorporate(type='table'), varve_build_table if anew else varve_build_increment)) }}
{% endmaterialization %}

{% materialization seed, adapter='varve' %}
  {{ return(varve_materialize(this.incorporate(type='table'), varve_build_seed)) }}
{% endmaterialization %}

{% macro varve_build_seed() %}
  {% set rows = load_agate_table() %}
  {% do adapter.load_seed(this, rows, model.config.get('column_types', {})) %}
  {% do store_result('agate_table', response='OK', agate_table=rows) %}
  {% do store_raw_result('main', message='INSERT ' ~ rows.rows | length, code='INSERT', rows_affected=rows.rows | length) %}
{% endmacro %}
