"""What dbt asks of a database."""

import datetime as dt
import decimal
import re
import uuid
from collections.abc import Iterable, Mapping
from typing import Any

import agate
import pyarrow as pa
from dbt.adapters.base import BaseRelation, available
from dbt.adapters.contracts.relation import RelationType
from dbt.adapters.sql import SQLAdapter
from dbt_common.clients.agate_helper import table_from_rows
from dbt_common.exceptions import DbtRuntimeError

import varve
from dbt.adapters.varve.connections import VarveConnectionManager, translated
from dbt.adapters.varve.relation import VarveColumn, VarveRelation, literal, quoted
from dbt.adapters.varve.snapshot import Snapshot

KINDS = {"plain view": RelationType.View, "view": RelationType.MaterializedView}
WORDS = {"plain view": "VIEW", "view": "MATERIALIZED VIEW", "history": "HISTORY"}
CATALOG = [
    *(f"table_{part}" for part in ("database", "schema", "name", "type", "comment", "owner")),
    *(f"column_{part}" for part in ("name", "index", "type", "comment")),
]


class VarveAdapter(SQLAdapter):
    ConnectionManager = VarveConnectionManager
    Relation = VarveRelation
    Column = VarveColumn

    @property
    def _lake(self) -> varve.Lake:
        lake: varve.Lake = self.connections.get_thread_connection().handle.lake
        return lake

    def _sql(self, statement: str) -> varve.Result:
        with translated():
            return self._lake.sql(statement)

    def _kinds(self, schema: str | None) -> dict[str, str]:
        """The kind of each table of a schema, by its name."""
        if schema is None or schema.lower() not in self.list_schemas(""):
            return {}
        tables = self._sql(f"SHOW TABLES IN {quoted(schema)}")
        return {name.rpartition(".")[2]: kind for name, kind in tables}

    def _kind(self, relation: BaseRelation) -> str | None:
        return self._kinds(relation.schema).get(str(relation.identifier).lower())

    @classmethod
    def date_function(cls) -> str:
        return "current_timestamp()"

    @classmethod
    def quote(cls, identifier: str) -> str:
        return quoted(identifier)

    @available
    def literal(self, value: object) -> str:
        return literal(value)

    def list_schemas(self, database: str) -> list[str]:
        try:
            return [name for name, _ in self._lake.sql("SHOW SCHEMAS")]
        except varve.ProgrammingError as error:
            if "there is no lake" in str(error):
                return []
            raise DbtRuntimeError(str(error)) from error

    @available.parse(lambda *args, **kwargs: False)
    def check_schema_exists(self, database: str, schema: str) -> bool:
        return schema.lower() in self.list_schemas(database)

    @available.parse_none
    def create_schema(self, relation: BaseRelation) -> None:
        self._sql(f"CREATE SCHEMA IF NOT EXISTS {quoted(str(relation.schema))}")

    def list_relations_without_caching(self, schema_relation: BaseRelation) -> list[BaseRelation]:
        database, schema = schema_relation.database, schema_relation.schema
        return [
            self.Relation.create(database, schema, name, KINDS.get(kind, RelationType.Table))
            for name, kind in self._kinds(schema).items()
        ]

    @available.parse_list
    def get_columns_in_relation(self, relation: BaseRelation) -> list[VarveColumn]:
        if relation.schema is not None and self._kind(relation) is None:
            return []
        return [VarveColumn(name, kind) for name, kind, *_ in self._sql(f"DESCRIBE {relation}")]

    @available.parse_none
    def drop_relation(self, relation: BaseRelation) -> None:
        kind = self._kind(relation)
        if kind == "history":
            raise DbtRuntimeError(f"{relation} is a history; only DROP HISTORY may remove it")
        if kind is not None:
            self._sql(f"DROP {WORDS.get(kind, 'TABLE')} {relation}")
        self.cache_dropped(relation)

    @available.parse_none
    def rename_relation(self, from_relation: BaseRelation, to_relation: BaseRelation) -> None:
        word = WORDS.get(self._kind(from_relation) or "", "TABLE")
        self._sql(f"ALTER {word} {from_relation} RENAME TO {to_relation}")
        self.cache_renamed(from_relation, to_relation)

    def get_catalog(
        self, relation_configs: Iterable[Any], used_schemas: frozenset[tuple[str, str]]
    ) -> tuple[agate.Table, list[Exception]]:
        rows = []
        with self.connection_named("catalog"):
            for database, schema in used_schemas:
                for name, kind in self._kinds(schema).items():
                    if kind != "unreadable":
                        columns = self._sql(f"DESCRIBE {quoted(schema)}.{quoted(name)}")
                        table = (database, schema, name, WORDS.get(kind, "TABLE"), None, None)
                        rows += [(*table, c[0], i, c[1], c[2]) for i, c in enumerate(columns, 1)]
        texts = [column for column in CATALOG if column != "column_index"]
        return table_from_rows(rows, CATALOG, text_only_columns=texts), []

    def get_filtered_catalog(
        self, relation_configs: Iterable[Any], used_schemas: Any, relations: Any = None
    ) -> tuple[agate.Table, list[Exception]]:
        return self.get_catalog(relation_configs, used_schemas)

    def valid_incremental_strategies(self) -> list[str]:
        return ["append", "merge", "delete+insert"]

    @available
    def temporary_view(self, query: str) -> BaseRelation:
        view = self.Relation.create(identifier=f"dbt_{uuid.uuid4().hex}", type=RelationType.View)
        self._sql(f"CREATE TEMPORARY VIEW {view} AS {query}")
        return view

    @available
    def stage_snapshot(self, relation: BaseRelation, query: str, config: Mapping[str, Any]) -> str:
        """Brings a snapshot's table of current rows up to date, and returns the SQL that is left."""
        snapshot = Snapshot(self._sql, relation, config, self._kinds(relation.schema))
        return snapshot.stage(str(self.temporary_view(query)))

    @available
    def load_seed(
        self, relation: BaseRelation, rows: agate.Table, types: Mapping[str, str]
    ) -> None:
        """The cells go in as text, by way of a table beside the seed, and are cast from there."""
        names = list(rows.column_names)
        cells = {f"c{i}": pa.array(map(_text, c), pa.string()) for i, c in enumerate(rows.columns)}
        staged = f"{relation.schema}.{relation.identifier}__dbt_tmp"
        with translated():
            self._lake.write(staged, pa.table(cells), "replace")
        values = (
            f"CAST(c{i} AS {_seed_type(types.get(name), rows, i)}) AS {quoted(name)}"
            for i, name in enumerate(names)
        )
        table = ".".join(map(quoted, staged.split(".")))
        try:
            self._sql(
                f"CREATE OR REPLACE TABLE {relation} AS SELECT {', '.join(values)} FROM {table}"
            )
        finally:
            self._sql(f"DROP TABLE {table}")

    @classmethod
    def convert_text_type(cls, agate_table: agate.Table, col_idx: int) -> str:
        return "string"

    @classmethod
    def convert_integer_type(cls, agate_table: agate.Table, col_idx: int) -> str:
        return "bigint"

    @classmethod
    def convert_number_type(cls, agate_table: agate.Table, col_idx: int) -> str:
        """The narrowest scale that keeps every value exact."""
        numbers = [decimal.Decimal(n) for n in agate_table.columns[col_idx] if n is not None]
        if not all(number.is_finite() for number in numbers):
            return "double"
        scale = max([0, *(-int(number.as_tuple().exponent) for number in numbers)])
        whole = max([1, *(number.adjusted() + 1 for number in numbers)])
        if scale == 0 and whole <= 18:
            return "bigint"
        return f"decimal({max(18, whole + scale)},{scale})" if whole + scale <= 38 else "double"

    @classmethod
    def convert_datetime_type(cls, agate_table: agate.Table, col_idx: int) -> str:
        return "timestamp"

    @classmethod
    def convert_time_type(cls, agate_table: agate.Table, col_idx: int) -> str:
        return "string"

    def timestamp_add_sql(self, add_to: str, number: int = 1, interval: str = "hour") -> str:
        return f"timestampadd({interval}, {number}, {add_to})"


def _text(cell: object) -> str | None:
    if isinstance(cell, decimal.Decimal):
        return format(cell, "f")
    return None if cell is None else cell.isoformat() if isinstance(cell, dt.date) else str(cell)


def _seed_type(given: str | None, rows: agate.Table, column: int) -> str:
    named = given or VarveAdapter.convert_type(rows, column) or "string"
    return "string" if re.fullmatch(r"(?i)text|(var)?char.*", named) else named
