import datetime as dt
import logging
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import varve

CHECKOUT = Path(__file__).parents[2]
UTC = dt.timezone.utc
KINDS = pa.table(
    {
        "Big One": pa.array([2**63 - 1, None]),
        "small": pa.array([-1, None], pa.int8()),
        "amount": pa.array([Decimal("0.10"), None], pa.decimal128(38, 2)),
        "ratio": pa.array([float("inf"), None]),
        "text": pa.array([" '' \n湖", ""]),
        "bytes": pa.array([b"\0\xff", None]),
        "flag": pa.array([True, None]),
        "day": pa.array([dt.date(1500, 1, 1), None]),
        "local": pa.array([dt.datetime(2026, 3, 29, 2, 30, 0, 1), None]),
        "instant": pa.array([dt.datetime(2026, 1, 1, tzinfo=UTC), None]),
        "items": pa.array([[1, None], None]),
        "home": pa.array([{"city": "Oslo"}, None]),
        "tags": pa.array([[("a", 1)], None], pa.map_(pa.string(), pa.int32())),
    }
)


def test_the_readmes_job_runs_without_java(tmp_path):
    assert shutil.which("java") is None
    (tmp_path / "examples").symlink_to(CHECKOUT / "examples")
    readme = (CHECKOUT / "README.md").read_text()
    code, shown = re.search(r"```python\n(.*?)```\n\n```text\n(.*?)```", readme, re.S).groups()
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True) == shown
    shown = subprocess.check_output(["varve", "show", "loans", "--key=1001"], cwd=tmp_path)
    assert b"(3 rows)" in shown
    assert subprocess.run(["varve", "show", "none"], cwd=tmp_path, check=False).returncode == 2


def test_types_survive_the_round_trip(lake):
    lake.write("kinds", KINDS)
    result = lake.sql("SELECT * FROM kinds ORDER BY small DESC")
    assert result.to_arrow().to_pylist() == KINDS.to_pylist()
    assert result.to_arrow().schema.types[:10] == KINDS.schema.types[:10]
    assert result.to_pandas()["Big One"].tolist() == [2**63 - 1, pd.NA]
    lake.write("kinds", result.to_pandas(), "append")
    lake.write("kinds", result.to_polars().drop("tags"), "append")
    assert len(lake.sql("SELECT DISTINCT * EXCEPT (tags) FROM kinds")) == 2
    with pytest.raises(varve.ProgrammingError, match="exists"):
        lake.write("kinds", KINDS)


def test_results_keep_their_order_their_names_and_their_types_when_empty(lake):
    ordered = lake.sql("SELECT id, id FROM range(300000) ORDER BY 1 DESC").to_pandas()
    assert list(ordered.columns) == ["id", "id"]
    assert ordered.iloc[:, 0].tolist() == list(range(299999, -1, -1))
    assert lake.sql("SELECT 1.5 AS n LIMIT 0").to_arrow().schema.types == [pa.decimal128(2, 1)]
    assert lake.sql("SELECT INTERVAL 2 HOURS, NULL").fetchall() == [(dt.timedelta(hours=2), None)]
    assert "&lt;b&gt;" in lake.sql("SELECT '<b>'")._repr_html_()


def test_frames_that_would_lose_something_are_refused(lake):
    for column in (pd.to_timedelta(["1s"]), pd.to_datetime([1]), [2**70]):
        with pytest.raises(varve.DataError):
            lake.write("odd", pd.DataFrame({"x": column}))
    lake.write("odd", pd.DataFrame({"x": pd.Categorical(["a"])}, pd.Index([7], name="id")))
    assert lake.sql("TABLE odd").fetchall() == [(7, "a")]


def test_a_parameter_is_a_value(lake):
    values = [None, True, 2**70, 2**40, -1, 0.1, "'; --\\ :a", b"\0", Decimal("1.50"), [1, 2]]
    values += [dt.date(2026, 1, 1), dt.datetime(2026, 1, 1, 9), dt.datetime.now(UTC), float("-inf")]
    named = {f"p{i}": value for i, value in enumerate(values)}
    assert lake.sql("SELECT :" + ", :".join(named), named).fetchall() == [tuple(values)]


def test_frames_are_snapshots_and_events(lake):
    lake.track("rates", pd.DataFrame({"ccy": ["EUR"], "r": [1]}), key=["ccy"], as_of="2026-01-31")
    again = pl.DataFrame({"ccy": ["EUR"], "r": [2]})
    assert lake.track("rates", again, as_of=dt.date(2026, 2, 28)).strategy == "incremental"
    assert lake.track("rates", again, as_of=dt.date(2026, 2, 28)).strategy == "none"
    rates = lake.history("rates")
    assert rates.as_of("2026-02-01").to_arrow()["r"].to_pylist() == [1]
    assert rates.diff("2026-01", "2026-02").fetchall() == [("EUR", 1, -1), ("EUR", 2, 1)]
    for day in (1, 2):
        event = pa.table({"a": ["x,"], "b": [1], "v": [day], "at": [dt.date(2026, 1, day)]})
        lake.track("seen", event, key=["a", "b"], events=True, as_of_column="at")
    assert len(lake.history("seen").for_key("x,", 1).versions()) == 2
    lake.track("now", again, key="ccy")
    assert [done.strategy for done in lake.refresh("rates", "seen", "now")] == ["none"] * 3


def test_the_other_commands(lake, tmp_path, caplog):
    lake.sql("CREATE TABLE t (n INT); CREATE MATERIALIZED VIEW v AS SELECT 6 DIV n AS q FROM t")
    for n in range(12):
        assert lake.sql("INSERT INTO t VALUES (:n)", {"n": n + 1}).rowcount == 1
    with caplog.at_level(logging.WARNING, "varve"):
        lake.sql("TABLE v")
    assert "stale" in caplog.text
    assert lake.explain("v").fetchall()[0][1] == "incremental"
    assert [(done.name, done.rows_added) for done in lake.refresh("v")] == [("v", 12)]
    assert lake.verify("v").fetchall()[0][1] == "ok"
    assert lake.changes("t", 10, 11).fetchall() == [(11, 1)]
    lake.save("SELECT max(n) AS n FROM t", tmp_path / "most.parquet")
    assert pd.read_parquet(tmp_path / "most.parquet")["n"].tolist() == [12]
    lake.report(tmp_path / "report.html")
    assert '"name":"v"' in (tmp_path / "report.html").read_text()
    lake.sql("INSERT INTO t VALUES (0)")
    with pytest.raises(varve.DataError, match="zero") as failure:
        lake.refresh("v")
    assert failure.value.problems[0].next
    with pytest.raises(varve.ProgrammingError, match="--kee"):
        lake.track("h", tmp_path, kee="id")


def test_it_is_a_db_api_connection(lake):
    with lake.cursor() as cursor:
        assert cursor.execute("CREATE TABLE people (id INT)").description is None
        cursor.executemany("INSERT INTO people VALUES (:id)", [{"id": 1}, {"id": 2}, {"id": 3}])
        assert cursor.rowcount == 3
        cursor.execute("SELECT id FROM people ORDER BY id")
        assert cursor.description[0][:2] == ("id", varve.NUMBER)
        fetched = [cursor.fetchone(), cursor.fetchmany(), cursor.fetchall(), cursor.fetchone()]
        assert fetched == [(1,), [(2,)], [(3,)], None]
    with pytest.raises(varve.InterfaceError):
        cursor.execute("SELECT 1")


def test_threads_get_their_own_answers(lake):
    with ThreadPoolExecutor(4) as threads:
        answers = threads.map(lambda n: lake.sql(f"SELECT {n}").fetchall()[0][0], range(40))
        assert list(answers) == list(range(40))


def test_deploying_and_checking(lake, tmp_path):
    models = "CREATE TABLE ${t} (n INT); CREATE MATERIALIZED VIEW applied AS TABLE ${t}"
    (tmp_path / "models.sql").write_text(models)
    assert [row[2] for row in lake.apply(tmp_path, {"t": "given"})] == ["create", "create"]
    lake.sql("INSERT INTO given VALUES (1)")
    with pytest.raises(varve.DataError, match="applied is stale"):
        lake.status(check=True)
    with ThreadPoolExecutor(1) as threads:
        watch = threads.submit(lake.watch, "applied", every="50ms")
        while not len(lake.sql("TABLE applied")):
            assert not watch.done()
        lake.cancel()
        watch.result()
    assert "given" in lake.vacuum(dry_run=True).to_arrow()["name"].to_pylist()
