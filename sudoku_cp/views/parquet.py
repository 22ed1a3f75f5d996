"""Writing a table as Parquet, a row group at a time."""

from collections.abc import Mapping
from typing import Any

import pyarrow as pa
import pyarrow.parquet

from sudoku_cp.errors import UnsupportedError
from sudoku_cp.formats.columns.arrow import is_typed, to_arrow
from sudoku_cp.formats.entry import Metadata
from sudoku_cp.formats.frames import Column
from sudoku_cp.views.columns import Columns, Same, listed
from sudoku_cp.views.records import json_text
from sudoku_cp.views.tables import HEAD_ROWS, Gathering, Piece, Sink, Write

GROUP_BYTES = 2**23  # a row group waits in memory until it is this large
VALUE_BYTES = 64  # about what a value in a list takes


class Parquet(Gathering):
    """A column keeps the type that it has, or takes that of its first values, or is JSON text.

    `examples` give the types of the columns that may start with nulls.
    """

    def __init__(self, write: Write, examples: Mapping[str, Any], metadata: Metadata) -> None:
        super().__init__(write)
        self._examples, self._metadata = examples, metadata
        self._bytes = 0
        self._writer: Any = None

    def add(self, columns: Columns, rows: int) -> None:
        self._bytes += sum(getattr(c, "nbytes", VALUE_BYTES * rows) for c in columns.values())
        super().add(columns, rows)

    def close(self) -> None:
        try:
            super().close()
        finally:
            if self._writer:
                self._writer.close()

    def _is_due(self) -> bool:
        return self._bytes >= GROUP_BYTES or len(self._pieces) >= HEAD_ROWS

    def _begin(self, names: list[str], pieces: list[Piece]) -> None:
        types = {name: self._type_of(name, pieces) for name in names}
        schema = pa.schema(types, dict(self._metadata))
        self._writer = pyarrow.parquet.ParquetWriter(
            Sink(self._write), schema, write_page_checksum=True
        )

    def _type_of(self, name: str, pieces: list[Piece]) -> pa.DataType:
        columns = [(piece.column(name), piece.rows) for piece in pieces]
        if name in self._examples:
            return pa.array([self._examples[name]]).type
        if typed := [column for column, _ in columns if is_typed(column)]:
            return to_arrow(typed[0]).type
        try:
            found = pa.array([value for column in columns for value in listed(*column)]).type
        except (pa.ArrowException, OverflowError, UnicodeError):
            return pa.string()
        is_open = "struct" in str(found) or "null" in str(found)  # a later row might not fit
        return pa.string() if is_open else found

    def _write_pieces(self, names: list[str], pieces: list[Piece]) -> None:
        schema, batches = self._writer.schema, []
        self._bytes = 0
        try:
            for piece in pieces:
                arrays = [_cast(piece.column(field.name), piece.rows, field) for field in schema]
                batches.append(pa.RecordBatch.from_arrays(arrays, schema=schema))
        finally:
            self._writer.write_table(pa.Table.from_batches(batches, schema))


def _cast(column: Column, rows: int, field: pa.Field) -> pa.Array:
    try:
        if isinstance(column, Same):
            return pa.repeat(_cast([column.value], 1, field)[0], rows)
        if is_typed(column) and not (field.type == pa.string() and getattr(column, "ndim", 1) > 1):
            return to_arrow(column).cast(field.type)
        values = listed(column, rows)
        if field.type == pa.string():
            return pa.array(list(map(_as_text, values)), field.type)
        return pa.array(values).cast(field.type)
    except (pa.ArrowException, OverflowError):
        raise UnsupportedError(
            f"the column {field.name!r:.40} starts as {field.type}, but a later value is not; "
            "write it as CSV or JSON Lines"
        ) from None


def _as_text(value: object) -> str | None:
    if isinstance(value, str):
        return value if value.isascii() else value.encode("utf-8", "backslashreplace").decode()
    return None if value is None else json_text(value)
