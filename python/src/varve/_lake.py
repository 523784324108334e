"""A lake. Each method is the command of its name, and its keywords are that command's flags."""

from __future__ import annotations

import datetime as dt
import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from varve._child import Child
from varve._dbapi import Cursor, Parameters
from varve._errors import NotSupportedError, ProgrammingError
from varve._result import Result
from varve._values import as_parquet, flags, parameter, place, text

Place = str | os.PathLike[str]
When = str | dt.date


class Refresh(NamedTuple):
    """What one run did to one view or history."""

    name: str
    strategy: Literal["none", "incremental", "full"]
    reason: str
    engine: str
    rows_added: int
    rows_removed: int
    version: int
    seconds: float


def connect(
    lake: Place | None = None,
    *,
    catalog: str | None = None,
    memory_limit: str | None = None,
    cache_size: str | None = None,
    check_readers: bool = True,
) -> Lake:
    """Opens the lake at a path or a URI; by default `$VARVE_LAKE`, or else `./lake`.

    Without `check_readers`, a change of columns may break the views that read them.
    """
    where = None if lake is None else place(lake)
    options = {"catalog": catalog, "memory_limit": memory_limit, "cache_size": cache_size}
    unchecked = [] if check_readers else ["--unchecked-readers"]
    return Lake(Child([*flags({"lake": where, **options}), *unchecked]))


class Lake:
    """An open lake, and a DB-API 2.0 connection. Threads may share it."""

    def __init__(self, child: Child) -> None:
        self._child = child

    def _command(self, verb: str, *operands: object, **options: object) -> Result:
        return self._last({"args": [verb, *flags(options), "--", *map(text, operands)]})

    def _last(self, request: dict[str, Any]) -> Result:
        results = self._child.ask(request)
        return results[-1] if results else Result({"tag": "OK"})

    def _refreshes(self, verb: str, *operands: object, **options: object) -> list[Refresh]:
        rows = (Refresh._make(row) for row in self._command(verb, *operands, **options))
        return [row._replace(seconds=float(row.seconds)) for row in rows]

    def sql(
        self, statements: str, parameters: Parameters | None = None, *, dry_run: bool = False
    ) -> Result:
        """Runs statements, with a value for each `:name`, and gives the result of the last."""
        if parameters and not isinstance(parameters, Mapping):
            raise ProgrammingError("parameters have names: write :name, and give a dict")
        values = {name: parameter(value) for name, value in (parameters or {}).items()}
        return self._last({"sql": statements, "parameters": values, "preview": dry_run})

    def track(self, name: str, source: Any = None, **options: object) -> Refresh:
        """Makes a history, or adds what is new.

        The source is a path, a list of paths, a JDBC URL or a frame. A frame is a snapshot at
        `as_of`, by default now, unless `as_of_column` dates its rows.
        """
        if isinstance(forget := options.get("forget"), str | os.PathLike):
            options["forget"] = place(forget)
        if source is None or isinstance(source, str | os.PathLike | list | tuple):
            paths = source if isinstance(source, list | tuple) else [source] if source else []
            return self._refreshes("track", name, *map(place, paths), **options)[0]
        if options.get("as_of") is None and "as_of_column" not in options:
            options["as_of"] = dt.datetime.now(dt.timezone.utc)
        with as_parquet(source, self._child.folder) as file:
            return self._refreshes("track", name, file, **{**options, "once": True})[0]

    def write(
        self, name: str, frame: Any, mode: Literal["create", "append", "replace"] = "create"
    ) -> None:
        """Writes a frame of pandas, polars or Arrow to a table, in one commit."""
        if mode not in ("create", "append", "replace"):
            raise ProgrammingError(f"mode is create, append or replace, and not {mode!r}")
        with as_parquet(frame, self._child.folder) as file:
            self._child.ask({"write": name, "file": str(file), "mode": mode.upper()})

    def history(self, name: str) -> History:
        return History(self, name)

    def refresh(self, *names: str, full: bool = False, dry_run: bool = False) -> list[Refresh]:
        """Brings these, or all, up to date. One that fails is raised after the others are done."""
        return self._refreshes("refresh", *names, full=full, dry_run=dry_run)

    def watch(self, *names: str, every: str = "30s", settle: str = "2s") -> None:
        """Refreshes whatever becomes stale, until Ctrl-C or `cancel`. It reports to `logging`."""
        self._command("refresh", *names, watch=True, every=every, settle=settle)

    def apply(
        self,
        folder: Place,
        variables: Mapping[str, object] | None = None,
        *,
        prune: bool = False,
        dry_run: bool = False,
    ) -> Result:
        """Makes the lake match the definitions in a folder's .sql files."""
        return self._command("apply", place(folder), var=variables, prune=prune, dry_run=dry_run)

    def vacuum(self, *, retain: str | None = None, dry_run: bool = False) -> Result:
        return self._command("vacuum", retain=retain, dry_run=dry_run)

    def status(self, *, check: bool = False) -> Result:
        """With `check`, it raises `DataError` if anything is stale, has failed or is overdue."""
        return self._command("status", check=check)

    def explain(self, name: str) -> Result:
        return self._command("explain", name)

    def verify(self, *names: str) -> Result:
        """Raises `DataError` if it finds a difference."""
        return self._command("verify", *names)

    def changes(self, name: str, from_version: int, to_version: int) -> Result:
        return self._command("changes", name, **{"from": from_version, "to": to_version})

    def save(self, query: str, output: Place) -> None:
        """Saves the rows of a query as a .csv, .parquet or .xlsx file."""
        self._command("sql", query, output=place(output))

    def report(self, output: Place = "report.html") -> None:
        self._command("report", output=place(output))

    def cancel(self) -> None:
        """Cancels what other threads are running on this connection."""
        self._child.cancel()

    def cursor(self) -> Cursor:
        return Cursor(self.sql)

    def commit(self) -> None:
        """Does nothing, since each statement is a commit."""

    def rollback(self) -> None:
        raise NotSupportedError("each statement is a commit; RESTORE TABLE undoes one")

    def close(self) -> None:
        self._child.close()

    def __enter__(self) -> Lake:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class History:
    """The rows of a history."""

    def __init__(self, lake: Lake, name: str, key: Sequence[object] = ()) -> None:
        self._lake = lake
        self._name = name
        self._key = key

    def for_key(self, *values: object) -> History:
        """Just one key's versions: a value for each of its columns."""
        return History(self._lake, self._name, values)

    def versions(self) -> Result:
        return self._show(None)

    def as_of(self, time: When) -> Result:
        return self._show(time)

    def diff(self, start: When, end: When) -> Result:
        """The rows that went and came between two times, with a `_weight` of -1 or 1."""
        if self._key:
            raise ProgrammingError("diff compares whole histories; leave out for_key")
        return self._lake._command("diff", self._name, start, end)

    def _show(self, time: When | None) -> Result:
        fields = ("" if v is None else '"' + text(v).replace('"', '""') + '"' for v in self._key)
        key = text(self._key[0]) if len(self._key) == 1 else ",".join(fields) or None
        return self._lake._command("show", self._name, as_of=time, key=key)
