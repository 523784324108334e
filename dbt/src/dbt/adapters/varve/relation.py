"""Names and types as Varve writes them."""

from dataclasses import dataclass, field
from typing import ClassVar

from dbt.adapters.base import BaseRelation, Column
from dbt.adapters.contracts.relation import Policy


def quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def literal(value: object) -> str:
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


@dataclass(frozen=True, eq=False, repr=False)
class VarveRelation(BaseRelation):
    """A lake is one database, so a name has only a schema before it."""

    include_policy: Policy = field(default_factory=lambda: Policy(database=False))
    quote_policy: Policy = field(default_factory=lambda: Policy(False, False, False))
    quote_character: str = "`"

    def render(self) -> str:
        """Always quoted, and yet matched in any letter case."""
        parts = (part for _, part in self._render_iterator() if part is not None)
        return ".".join(quoted(part.strip("`")) for part in parts)


@dataclass
class VarveColumn(Column):
    TYPE_LABELS: ClassVar[dict[str, str]] = {"TEXT": "STRING", "FLOAT": "DOUBLE", "INTEGER": "INT"}

    @property
    def quoted(self) -> str:
        return quoted(self.column)

    @property
    def data_type(self) -> str:
        return self.dtype

    def is_string(self) -> bool:
        return self.dtype.lower() == "string"

    def is_numeric(self) -> bool:
        return self.dtype.lower().startswith("decimal")

    def is_integer(self) -> bool:
        return self.dtype.lower() in ("tinyint", "smallint", "int", "bigint")

    def can_expand_to(self, other_column: Column) -> bool:
        return False

    @classmethod
    def string_type(cls, size: int) -> str:
        return "string"
