"""What a statement gave. Arrow is imported when it is needed, so the command starts without it."""

from __future__ import annotations

import html
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow

SHOWN_ROWS = 20


class Result:
    """Rows, held in memory as Arrow; or, for a statement without rows, a `tag`."""

    def __init__(self, reply: dict[str, Any]) -> None:
        import pyarrow as pa
        import pyarrow.parquet as pq

        self.tag: str | None = reply.get("tag")
        self.columns: list[str] = [name for name, _ in reply.get("columns", ())]
        self.types: list[str] = [kind for _, kind in reply.get("columns", ())]
        arrays = pq.ParquetFile(reply["file"]).read().columns if self.columns else []
        for i, kind in enumerate(self.types):
            if kind.startswith("INTERVAL") and "YEAR" not in kind and "MONTH" not in kind:
                arrays[i] = arrays[i].cast(pa.duration("us"))
        self._table = pa.Table.from_arrays(arrays, self.columns)

    @property
    def rowcount(self) -> int:
        """How many rows it has, or the statement changed; -1 if there is no such number."""
        if self.tag is None:
            return len(self)
        last = self.tag.split()[-1]
        return int(last) if last.isdigit() else -1

    def to_arrow(self) -> pyarrow.Table:
        return self._table

    def to_pandas(self) -> pandas.DataFrame:
        """With Arrow's types, in which integers may be NULL and decimals are exact."""
        import pandas as pd

        numbered = self._table.rename_columns([str(i) for i in range(len(self.columns))])
        return numbered.to_pandas(types_mapper=pd.ArrowDtype).set_axis(self.columns, axis=1)

    def to_polars(self) -> polars.DataFrame:
        import polars as pl

        return pl.DataFrame(self._table)

    def fetchall(self) -> list[tuple[Any, ...]]:
        return list(self)

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        for batch in self._table.to_batches(max_chunksize=4096):
            yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)

    def __len__(self) -> int:
        return int(self._table.num_rows)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._table.__arrow_c_stream__(requested_schema)

    def _shown(self) -> list[list[str]]:
        first = (column.to_pylist() for column in self._table.slice(0, SHOWN_ROWS).columns)
        rows = zip(*first, strict=True)
        return [["" if value is None else str(value) for value in row] for row in rows]

    def _count(self) -> str:
        return self.tag or f"({len(self):,} {'row' if len(self) == 1 else 'rows'})"

    def __repr__(self) -> str:
        lines = [self.columns, *self._shown()] if self.columns else []
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        padded = (" | ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
        return "\n".join([*padded, self._count()])

    def _repr_html_(self) -> str:
        def line(cells: list[str], tag: str) -> str:
            return f"<tr>{''.join(f'<{tag}>{html.escape(cell)}</{tag}>' for cell in cells)}</tr>"

        body = "".join(line(row, "td") for row in self._shown())
        return f"<table>{line(self.columns, 'th')}{body}</table><p>{self._count()}</p>"
