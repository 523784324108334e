"""All of dbt's threads share one open lake, which has no transactions."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from dbt.adapters.contracts.connection import (
    AdapterResponse,
    Connection,
    ConnectionState,
    Credentials,
)
from dbt.adapters.events.logging import AdapterLogger
from dbt.adapters.sql import SQLConnectionManager
from dbt_common.exceptions import DbtDatabaseError

import varve
from varve._values import place


class _ToDbt(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        AdapterLogger("Varve").warning("{}", record.getMessage())


logging.getLogger("varve").addHandler(_ToDbt(logging.WARNING))


@dataclass
class VarveCredentials(Credentials):
    database: str = "varve"
    schema: str = "analytics"
    lake: str = "lake"
    memory_limit: str | None = None
    cache_size: str | None = None

    @property
    def type(self) -> str:
        return "varve"

    @property
    def unique_field(self) -> str:
        return self.lake

    def _connection_keys(self) -> tuple[str, ...]:
        return ("lake", "schema", "memory_limit", "cache_size")


@dataclass
class Handle:
    """What dbt takes for a connection. Closing it leaves the lake open."""

    lake: varve.Lake

    def cursor(self) -> varve.Cursor:
        return self.lake.cursor()

    def close(self) -> None:
        pass


class VarveConnectionManager(SQLConnectionManager):
    TYPE = "varve"
    _lakes: dict[str, varve.Lake] = {}  # noqa: RUF012
    _opening = threading.Lock()

    @classmethod
    def open(cls, connection: Connection) -> Connection:
        given = connection.credentials
        assert isinstance(given, VarveCredentials)
        where = place(given.lake)
        with cls._opening, translated():
            if where not in cls._lakes:
                cls._lakes[where] = varve.connect(
                    where,
                    memory_limit=given.memory_limit,
                    cache_size=given.cache_size,
                    check_readers=False,
                )
        connection.handle = Handle(cls._lakes[where])
        connection.state = ConnectionState.OPEN
        return connection

    def exception_handler(self, sql: str) -> Any:
        return translated()

    def cancel(self, connection: Connection) -> None:
        connection.handle.lake.cancel()

    @classmethod
    def get_response(cls, cursor: Any) -> AdapterResponse:
        if cursor.rowcount < 0:
            return AdapterResponse("OK")
        return AdapterResponse(f"OK {cursor.rowcount}", rows_affected=cursor.rowcount)

    @classmethod
    def data_type_code_to_name(cls, type_code: int | str) -> str:
        return str(type_code).lower()

    def begin(self) -> None:
        pass

    def commit(self) -> None:
        pass


@contextmanager
def translated() -> Iterator[None]:
    try:
        yield
    except varve.Error as error:
        raise DbtDatabaseError(str(error)) from error
