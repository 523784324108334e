"""The cursor and the type objects of DB-API 2.0."""

from __future__ import annotations

import datetime as dt
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from varve._errors import InterfaceError, ProgrammingError
from varve._result import Result

Parameters = Mapping[str, object]
Row = tuple[Any, ...]

Date = dt.date
Time = dt.time
Timestamp = dt.datetime
Binary = bytes
DateFromTicks = dt.date.fromtimestamp
TimestampFromTicks = dt.datetime.fromtimestamp


def TimeFromTicks(ticks: float) -> dt.time:
    return dt.datetime.fromtimestamp(ticks).time()


class _Types:
    """Equal to the names of some types, as `Cursor.description` gives them."""

    def __init__(self, pattern: str) -> None:
        self._pattern = pattern

    def __eq__(self, other: object) -> bool:
        return other is self or re.fullmatch(self._pattern, str(other)) is not None

    def __hash__(self) -> int:
        return hash(self._pattern)


STRING = _Types("STRING")
BINARY = _Types("BINARY")
NUMBER = _Types(r"\w*INT|FLOAT|DOUBLE|DECIMAL.*")
DATETIME = _Types("DATE|TIMESTAMP.*")
ROWID = _Types("(?!)")


class Cursor:
    """Runs statements, each as a commit of its own, and holds the rows of the last."""

    def __init__(self, run: Callable[[str, Parameters | None], Result]) -> None:
        self._run = run
        self._closed = False
        self._rows: Iterator[Row] | None = None
        self.description: list[tuple[str, str, None, None, None, None, None]] | None = None
        self.rowcount = -1
        self.arraysize = 1

    def execute(self, operation: str, parameters: Parameters | None = None) -> Cursor:
        if self._closed:
            raise InterfaceError("the cursor is closed")
        self._rows, self.description, self.rowcount = None, None, -1
        result = self._run(operation, parameters)
        self.rowcount = result.rowcount
        if result.columns:
            self._rows = iter(result)
            columns = zip(result.columns, result.types, strict=True)
            self.description = [(*column, None, None, None, None, None) for column in columns]
        return self

    def executemany(self, operation: str, parameters: Iterable[Parameters]) -> None:
        """Each is a commit, so `Lake.write` is far quicker for many rows."""
        self.rowcount = sum(max(0, self.execute(operation, each).rowcount) for each in parameters)

    def __iter__(self) -> Iterator[Row]:
        if self._rows is None:
            raise ProgrammingError("the cursor has no rows to fetch; execute a query first")
        return self._rows

    def fetchone(self) -> Row | None:
        return next(iter(self), None)

    def fetchmany(self, size: int | None = None) -> list[Row]:
        return list(itertools.islice(self, self.arraysize if size is None else size))

    def fetchall(self) -> list[Row]:
        return list(self)

    def setinputsizes(self, sizes: object) -> None:
        """Does nothing, as DB-API allows."""

    def setoutputsize(self, size: int, column: int | None = None) -> None:
        """Does nothing, as DB-API allows."""

    def close(self) -> None:
        self._closed, self._rows = True, None

    def __enter__(self) -> Cursor:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
