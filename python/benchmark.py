"""Two million loans into pandas, against DuckDB's own client on the same Parquet files."""

import statistics
import tempfile
import time
from collections.abc import Callable

import duckdb

import varve

LOANS = """
CREATE TABLE loans AS SELECT id AS loan_id, 'borrower ' || id * 7919 % 1000000 AS borrower,
  'branch ' || id % 200 AS branch, 'product ' || id % 4 AS product,
  date_add(DATE '2015-01-01', CAST(id % 3650 AS INT)) AS opened,
  CAST(id * 104729 % 100000000 / 100 AS DECIMAL(18,2)) AS balance, id % 1200 / 1e4 AS rate,
  'status ' || id % 3 AS status, CAST(id % 9 AS INT) AS risk_grade, nullif(id % 900, 5) AS officer
FROM range(2000000)"""


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


with tempfile.TemporaryDirectory() as folder, varve.connect(folder) as lake:
    lake.sql(LOANS)
    client = duckdb.connect(config={"autoinstall_known_extensions": False})
    runners = [
        lambda: client.sql(f"FROM '{folder}/loans/*.parquet'").df(),
        lambda: lake.sql("TABLE loans").to_pandas(),
    ]
    theirs, ours = (run() for run in runners)
    assert theirs["borrower"].tolist() == ours["borrower"].tolist()
    rounds = [[seconds(run) for run in runners] for _ in range(5)]
    peer, own = map(statistics.median, zip(*rounds, strict=True))
    print(f"DuckDB {duckdb.__version__}: {peer:.2f} s; Varve: {own:.2f} s; {own / peer:.2f} times")
