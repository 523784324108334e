"""Python's values as parameters and flags, and its frames as Parquet."""

import contextlib
import datetime as dt
import decimal
import math
import numbers
import os
import uuid
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from varve._errors import DataError, ProgrammingError

SWITCHES = {"events", "replace", "dry_run", "full", "once", "prune", "check", "watch"}


def parameter(value: object) -> Any:
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, list | tuple):
        return [parameter(element) for element in value]
    if isinstance(value, float):
        infinite = "Infinity" if value > 0 else "-Infinity" if value < 0 else "NaN"
        return {"kind": "double", "text": repr(float(value)) if math.isfinite(value) else infinite}
    if isinstance(value, decimal.Decimal) and value.is_finite():
        return {"kind": "decimal", "text": str(value)}
    if isinstance(value, dt.datetime):
        if getattr(value, "nanosecond", 0):
            raise DataError(f"{value} has digits below a microsecond; round it")
        if value.tzinfo is None:
            return {"kind": "local", "text": value.isoformat()}
        return {"kind": "instant", "text": value.astimezone(dt.timezone.utc).isoformat()}
    if isinstance(value, dt.date):
        return {"kind": "date", "text": value.isoformat()}
    if isinstance(value, bytes | bytearray | memoryview):
        return {"kind": "bytes", "text": value.hex()}
    raise ProgrammingError(f"a parameter cannot be {value!r}")


def text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return value.isoformat() if isinstance(value, dt.date) else str(value)


def place(path: "str | os.PathLike[str]") -> str:
    """Absolute, since the child keeps the working directory that it started in."""
    name = os.fspath(path)
    is_url = "://" in name or name.startswith(("jdbc:", "file:"))
    return name if is_url else os.path.abspath(os.path.expanduser(name))


def flags(options: Mapping[str, object]) -> list[str]:
    """A list gives a flag for each element, and a dict one for each `name=value`."""
    found = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if name in SWITCHES:
            found += [flag] if value else []
        elif isinstance(value, Mapping):
            found += [f"{flag}={key}={text(each)}" for key, each in value.items()]
        elif isinstance(value, list | tuple):
            found += [f"{flag}={text(each)}" for each in value]
        elif value is not None:
            found.append(f"{flag}={text(value)}")
    return found


@contextlib.contextmanager
def as_parquet(frame: Any, folder: Path) -> Iterator[Path]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    file = folder / f"frame-{uuid.uuid4()}.parquet"
    try:
        try:
            table = _as_arrow(frame)
            for field in table.schema:
                # Parquet would store it as a bare number.
                if "duration[" in str(field.type):
                    raise DataError(f"the column {field.name} holds durations; make them numbers")
            pq.write_table(table, file, store_schema=False)
        except (pa.ArrowException, ValueError, OverflowError) as refusal:
            raise DataError(f"cannot take the frame: {refusal}") from refusal
        yield file
    finally:
        file.unlink(missing_ok=True)


def _as_arrow(frame: Any) -> Any:
    import pyarrow as pa

    if hasattr(frame, "iloc") and hasattr(frame, "columns"):
        named = [name for name in frame.index.names if name and name not in frame.columns]
        return pa.Table.from_pandas(frame.reset_index(named or None, drop=not named), None, False)
    if hasattr(frame, "to_arrow"):
        return frame.to_arrow()
    if hasattr(frame, "__arrow_c_stream__"):
        return pa.table(frame)
    raise ProgrammingError(f"a {type(frame).__name__} is no frame of pandas, polars or Arrow")
