"""Real dbt on the example project, with more models, through two days of changing data."""

import datetime as dt
import json
import shutil
from pathlib import Path

import pytest
from dbt.cli.main import dbtRunner

import varve

ORDERS = "select * from {{ source('raw', 'orders') }}"
NEWER = " {% if is_incremental() %} where updated_at >= '2026-01-02' {% endif %}"
VIEW = "{{ config(materialized='materialized_view') }}"
MODELS = {
    "parent": VIEW + "select id as {{ var('column', 'a') }} from {{ ref('orders') }}",
    "child": VIEW + "select max({{ var('column', 'a') }}) as most from {{ ref('parent') }}",
    "appended": "{{ config(materialized='incremental', incremental_strategy='append') }}"
    + ORDERS
    + NEWER,
    "by_region": "{{ config(materialized='incremental', incremental_strategy='delete+insert',"
    " unique_key='region', on_schema_change='append_new_columns') }}" + ORDERS + NEWER,
    "shifting": "{{ config(materialized=var('kind', 'view')) }} select {{ var('n', 1) }} as n,"
    """ {{ dbt.datediff("date '2026-01-31'", "date '2026-02-01'", 'month') }} as months""",
}
SNAPSHOTS = {
    "checked": "strategy='check', check_cols=['amount'], unique_key=['id'],"
    """ dbt_valid_to_current="date '9999-12-31'" """,
    "marked": """strategy='check', check_cols='all', unique_key="id || '-'","""
    " hard_deletes='new_record'",
    "inherited": "strategy='timestamp', updated_at='updated_at', unique_key='id'",
}
BY_DBT = """
CREATE TABLE analytics.inherited AS
SELECT *, 'old' || id AS dbt_scd_id, updated_at AS dbt_updated_at, updated_at AS dbt_valid_from,
  CAST(NULL AS TIMESTAMP) AS dbt_valid_to FROM raw.orders
UNION ALL SELECT 1, 'east', 5, then, 'oldest', then, then, TIMESTAMP '2026-01-01 09:00:00'
FROM (SELECT TIMESTAMP '2025-01-01 00:00:00' AS `then`)""".replace(" then", " `then`")
SECOND_DAY = """
ALTER TABLE raw.orders ADD COLUMN note STRING;
UPDATE raw.orders SET amount = 11, updated_at = '2026-01-02 09:00:00' WHERE id = 1;
DELETE FROM raw.orders WHERE id = 3;
INSERT INTO raw.orders VALUES (4, 'east', 40, '2026-01-02 10:00:00', 'new')"""


def dbt(project, *args):
    places = ["--project-dir", str(project), "--profiles-dir", str(project), "--quiet"]
    ran = dbtRunner().invoke([*args, *places])
    assert ran.exception is None
    return ran


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dbt") / "shop"
    shutil.copytree(Path(__file__).parents[1] / "example", folder)
    for name, model in MODELS.items():
        (folder / f"models/{name}.sql").write_text(model)
    for name, config in SNAPSHOTS.items():
        block = f"{{% snapshot {name} %}}{{{{ config({config}) }}}}{ORDERS}{{% endsnapshot %}}"
        (folder / f"snapshots/{name}.sql").write_text(block)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        yield folder


@pytest.fixture(scope="module")
def rows(project):
    with varve.connect(project / "lake") as lake:
        lake.sql((project / "raw.sql").read_text() + BY_DBT)
        assert dbt(project, "build").success
        lake.sql(SECOND_DAY)
        assert dbt(project, "build").success
        assert dbt(project, "snapshot").success
        yield lambda query: lake.sql(query.replace("@", "analytics.")).fetchall()


def test_a_materialized_view_equals_the_plain_query_and_was_incremental(rows):
    plain = "SELECT region, sum(amount) FROM raw.orders GROUP BY ALL"
    assert rows("SELECT region, amount FROM @totals") == rows(plain) == [("east", 71)]
    assert rows("TABLE @best_region") == [("east", "O'Neil, A.", 71)]
    batches = "SELECT strategy FROM varve_batches WHERE name = '@totals' ORDER BY batch_id"
    assert rows(batches) == [("full",), ("incremental",)]
    assert rows("SELECT sum(target), count(manager) FROM @regions") == [(180.5, 1)]


def test_the_incremental_strategies(rows):
    def amounts(model):
        return sorted(amount for (amount,) in rows(f"SELECT amount FROM @{model}"))

    assert amounts("every_order") == [11, 20, 30, 40]
    assert amounts("appended") == [10, 11, 20, 30, 40]
    assert amounts("by_region") == [11, 30, 40]
    assert rows("SELECT max(note) FROM @by_region") == [("new",)]


def test_the_timestamp_strategy(rows):
    versions = "SELECT amount, dbt_valid_to IS NULL FROM @order_history ORDER BY amount"
    assert rows(versions) == [(10, False), (11, True), (20, True), (30, False), (40, True)]
    dated = "dbt_valid_from = updated_at AND dbt_updated_at = updated_at AND dbt_scd_id IS NOT NULL"
    assert rows(f"SELECT every({dated}) FROM @order_history") == [(True,)]
    assert rows("SELECT dbt_valid_to FROM @order_history WHERE amount = 10") == [
        (dt.datetime(2026, 1, 2, 9, tzinfo=dt.timezone.utc),)
    ]


def test_the_check_strategy(rows):
    versions = "SELECT amount, year(dbt_valid_to) = 9999 FROM @checked ORDER BY amount"
    assert rows(versions) == [(10, False), (11, True), (20, True), (30, True), (40, True)]
    gone = "SELECT amount, dbt_is_deleted, dbt_valid_to IS NULL FROM @marked WHERE id = 3"
    assert sorted(rows(gone)) == [(30, "False", False), (30, "True", True)]
    assert rows("SELECT count(*) FROM @marked") == [(6,)]


def test_dbts_own_snapshot_is_adopted(rows):
    versions = rows("SELECT amount, dbt_scd_id FROM @inherited ORDER BY amount")
    assert [amount for amount, _ in versions] == [5, 10, 11, 20, 30, 40]
    assert [row_id for _, row_id in versions[:2]] == ["oldest", "old1"]
    assert rows("SELECT count(*) FROM @inherited WHERE dbt_valid_to IS NULL") == [(4,)]


def test_a_changed_model_is_replaced(project, rows):
    for n, kind in enumerate(["table", "materialized_view", "materialized_view", "view"]):
        assert dbt(project, "run", "-s", "shifting", "--vars", f"{{kind: {kind}, n: {n}}}").success
        assert rows("TABLE @shifting") == [(n, 1)]


def test_a_column_is_renamed_in_a_view_and_its_reader(project, rows):
    assert dbt(project, "run", "-s", "parent+", "--vars", "{column: b}").success
    assert rows("TABLE @child") == rows("SELECT max(b) FROM @parent") == [(4,)]


def test_docs_and_freshness(project, rows):
    assert dbt(project, "docs", "generate").success
    catalog = json.loads((project / "target/catalog.json").read_text())
    assert catalog["nodes"]["model.shop.best_region"]["columns"]["amount"]["comment"] == "In euros"
    assert catalog["sources"]["source.shop.raw.orders"]["columns"]["id"]["type"] == "int"
    assert dbt(project, "source", "freshness").result[0].status == "warn"


def test_a_duplicate_key_fails_its_test_and_leaves_the_snapshot_usable(project, rows):
    rows("INSERT INTO raw.orders VALUES (2, 'east', 99, '2026-01-03', NULL)")
    assert not dbt(project, "test", "-s", "orders", "--store-failures").success
    assert "several rows" in dbt(project, "snapshot", "-s", "checked").result[0].message
    rows("DELETE FROM raw.orders WHERE amount = 99")
    assert dbt(project, "snapshot", "-s", "checked").success
