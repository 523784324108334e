"""A dbt snapshot as a history.

The table `<name>__current` has each key's latest row. A run merges into it what dbt's strategy
calls a change, and the history follows that table's commits.
"""

import re
from collections.abc import Callable, Mapping
from typing import Any

from dbt.adapters.base import BaseRelation
from dbt_common.exceptions import DbtRuntimeError

import varve
from dbt.adapters.varve.relation import literal, quoted

META = ("dbt_valid_from", "dbt_valid_to", "dbt_scd_id", "dbt_updated_at", "dbt_is_deleted")
TIME = "dbt_as_of"
KEY = "dbt_unique_key"
NAME = re.compile(r"\w+|`[^`]+`")


class Snapshot:
    def __init__(
        self,
        sql: Callable[[str], varve.Result],
        relation: BaseRelation,
        config: Mapping[str, Any],
        kinds: Mapping[str, str],
    ) -> None:
        self._sql = sql
        self._config = config
        self._history = relation
        name = str(relation.identifier).lower()
        self._kind = kinds.get(name)
        self._current = relation.replace_path(identifier=f"{name}__current")
        self._has_current = f"{name}__current" in kinds
        self._adopted = relation.replace_path(identifier=f"{name}__adopted")
        self._adopts = self._kind != "history" and (bool(self._kind) or f"{name}__adopted" in kinds)
        renamed = config.get("snapshot_meta_column_names") or {}
        self._meta = {meta: renamed.get(meta) or meta for meta in META}
        invalidates = "invalidate" if config.get("invalidate_hard_deletes") else "ignore"
        self._deletes = config.get("hard_deletes") or invalidates
        self._given_key = _listed(config["unique_key"])
        self._computes_key = not all(NAME.fullmatch(part) for part in self._given_key)
        self._key = [KEY] if self._computes_key else self._given_key
        self._strategy = config.get("strategy")
        if self._strategy not in ("timestamp", "check"):
            raise DbtRuntimeError(f"the strategy is timestamp or check, and not {self._strategy}")

    def stage(self, source: str) -> str:
        """Brings the current rows up to date, and returns the SQL that takes them into history."""
        rows = self._rows(source)
        self._require_unique(rows)
        if self._adopts:
            self._adopt()
        elif not self._has_current:
            self._sql(f"CREATE TABLE {self._current} AS SELECT * FROM {rows}")
            return self._definition(adopting=False)
        self._sql(self._merge(rows, self._fit_columns(rows), self._columns(source)))
        return f"{self._definition(adopting=False)}; REFRESH HISTORY {self._history}"

    def _columns(self, rows: object) -> dict[str, str]:
        none = self._sql(f"SELECT * FROM {rows} LIMIT 0")
        return {name.lower(): kind for name, kind in zip(none.columns, none.types, strict=True)}

    def _computed_key(self) -> str:
        if not self._computes_key:
            return ""
        parts = ", ".join(self._given_key)
        return f", {parts if len(self._given_key) == 1 else f'to_json(struct({parts}))'} AS {KEY}"

    def _rows(self, source: str) -> str:
        time = f"CAST({self._config.get('updated_at') or 'current_timestamp()'} AS TIMESTAMP)"
        alive = f", 'False' AS {self._meta['dbt_is_deleted']}" * (self._deletes == "new_record")
        times = f"{time} AS {self._meta['dbt_updated_at']}, {time} AS {TIME}"
        return f"(SELECT *{self._computed_key()}, {times}{alive} FROM {source})"

    def _require_unique(self, rows: str) -> None:
        """A commit that the history refuses would hold up every later one."""
        key = ", ".join(self._key)
        no_key = " AND ".join(f"{part} IS NULL" for part in self._key)
        faults = f"count(*) > 1 OR count({TIME}) = 0 OR ({no_key})"
        for values in self._sql(f"SELECT {key} FROM {rows} GROUP BY {key} HAVING {faults} LIMIT 1"):
            raise DbtRuntimeError(
                f"the key {values} of {self._history} is NULL, has several rows, or has no"
                " updated_at; nothing was written"
            )

    def _adopt(self) -> None:
        """Each step can be repeated after a crash."""
        start, end, row_id = (self._meta[meta] for meta in META[:3])
        if self._kind:
            if not {start.lower(), end.lower()} <= self._columns(self._history).keys():
                raise DbtRuntimeError(f"{self._history} exists, and is no snapshot of dbt's")
            self._sql(f"ALTER TABLE {self._history} RENAME TO {self._adopted}")
        if self._computes_key and KEY not in self._columns(self._adopted):
            keyed = f"SELECT *{self._computed_key()} FROM {self._adopted}"
            self._sql(f"CREATE OR REPLACE TABLE {self._adopted} AS {keyed}")
        open_end = f"{self._config.get('dbt_valid_to_current') or 'NULL'}"
        self._sql(
            f"CREATE OR REPLACE TABLE {self._current} AS"
            f" SELECT * EXCEPT ({start}, {end}, {row_id}), CAST({start} AS TIMESTAMP) AS {TIME}"
            f" FROM {self._adopted} WHERE {end} IS NULL OR {end} = {open_end};"
            + self._definition(adopting=True)
        )

    def _fit_columns(self, rows: str) -> list[str]:
        """Adds and widens columns, so that no value is cut. Returns those that the rows have."""
        stored, given = self._columns(self._current), self._columns(rows)
        for name, kind in given.items():
            column = quoted(name)
            if name not in stored:
                self._sql(f"ALTER TABLE {self._current} ADD COLUMN {column} {kind}")
            elif kind != stored[name] and not kind.startswith("TIMESTAMP"):
                both = (
                    f"(SELECT {column} FROM {self._current} UNION ALL SELECT {column} FROM {rows})"
                )
                if (wider := self._columns(both)[name]) != stored[name]:
                    self._sql(f"ALTER TABLE {self._current} ALTER COLUMN {column} TYPE {wider}")
        return list(map(quoted, given))

    def _merge(self, rows: str, columns: list[str], of_source: Mapping[str, str]) -> str:
        updated, deleted = self._meta["dbt_updated_at"], self._meta["dbt_is_deleted"]
        if self._strategy == "timestamp":
            changes = [f"s.{updated} > t.{updated}"]
        else:
            checked = self._config.get("check_cols")
            compared = map(quoted, of_source) if checked == "all" else _listed(checked)
            changes = [f"NOT (s.{column} <=> t.{column})" for column in compared]
        gone = ""
        if self._deletes == "invalidate":
            gone = "WHEN NOT MATCHED BY SOURCE THEN DELETE"
        elif self._deletes == "new_record":
            changes.append(f"t.{deleted} = 'True'")
            gone = (
                f"WHEN NOT MATCHED BY SOURCE AND NOT (t.{deleted} <=> 'True') THEN UPDATE SET"
                f" {deleted} = 'True', {updated} = current_timestamp(), {TIME} = current_timestamp()"
            )
        lost = [quoted(c) for c in self._columns(self._current) if quoted(c) not in columns]
        assignments = [*(f"{c} = s.{c}" for c in columns), *(f"{c} = NULL" for c in lost)]
        return f"""
            MERGE INTO {self._current} t USING {rows} s
            ON {" AND ".join(f"s.{part} <=> t.{part}" for part in self._key)}
            WHEN MATCHED AND ({" OR ".join(changes)}) THEN UPDATE SET {", ".join(assignments)}
            WHEN NOT MATCHED THEN INSERT ({", ".join(columns)}) VALUES (s.{", s.".join(columns)})
            {gone}"""

    def _definition(self, adopting: bool) -> str:
        start, end, row_id = (self._meta[meta] for meta in META[:3])
        options = {"validfrom_name": start, "validto_name": end, "surrogate_key": row_id}
        if current := self._config.get("dbt_valid_to_current"):
            [(options["open_end"],)] = self._sql(f"SELECT CAST({current} AS STRING)")
        options.update(self._config.get("options") or {})
        names = f"validfrom = {start}, validto = {end}, surrogate_key = {row_id}"
        return f"""
            CREATE OR REPLACE HISTORY {self._history} FROM COMMITS {self._current}
            KEY ({", ".join(self._key)}) AS OF {TIME}
            {f"ADOPT {self._adopted} ({names})" if adopting else ""}
            OPTIONS ({", ".join(f"{name} = {literal(value)}" for name, value in options.items())})"""


def _listed(value: Any) -> list[str]:
    return [value] if isinstance(value, str) else list(value)
