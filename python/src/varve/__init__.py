"""Type 2 history and incremental SQL materialized views on Delta Lake.

>>> with varve.connect("lake") as lake:
...     lake.track("loans", "extracts/", key="loan_id")
...     march = lake.history("loans").as_of("2026-03-31").to_pandas()
"""

from varve._dbapi import (
    BINARY,
    DATETIME,
    NUMBER,
    ROWID,
    STRING,
    Binary,
    Cursor,
    Date,
    DateFromTicks,
    Time,
    TimeFromTicks,
    Timestamp,
    TimestampFromTicks,
)
from varve._errors import (
    DatabaseError,
    DataError,
    Error,
    IntegrityError,
    InterfaceError,
    InternalError,
    NotSupportedError,
    OperationalError,
    Problem,
    ProgrammingError,
    Warning,
)
from varve._lake import History, Lake, Refresh, connect
from varve._result import Result

apilevel = "2.0"
threadsafety = 2
paramstyle = "named"

__all__ = [
    "BINARY",
    "DATETIME",
    "NUMBER",
    "ROWID",
    "STRING",
    "Binary",
    "Cursor",
    "DataError",
    "DatabaseError",
    "Date",
    "DateFromTicks",
    "Error",
    "History",
    "IntegrityError",
    "InterfaceError",
    "InternalError",
    "Lake",
    "NotSupportedError",
    "OperationalError",
    "Problem",
    "ProgrammingError",
    "Refresh",
    "Result",
    "Time",
    "TimeFromTicks",
    "Timestamp",
    "TimestampFromTicks",
    "Warning",
    "apilevel",
    "connect",
    "paramstyle",
    "threadsafety",
]
