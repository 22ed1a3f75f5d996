"""Writing a table that comes a few rows at a time, as text."""

import io
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from sudoku_cp.errors import UnsupportedError
from sudoku_cp.formats.frames import Column
from sudoku_cp.views.columns import Columns, Same, csv_lines, json_lines
from sudoku_cp.views.records import csv_line

Write: TypeAlias = Callable[[str | bytes], None]

HEAD_ROWS = 1000  # a table has the columns that so many rows have


class Piece(NamedTuple):
    """Consecutive rows."""

    columns: dict[str, Column]
    rows: int

    def column(self, name: str) -> Column:
        return self.columns.get(name, Same(None))


class Sink(io.RawIOBase):
    """A file, for a library to write to."""

    def __init__(self, write: Write) -> None:
        self._write, self._written = write, 0

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._write(data := bytes(data))
        self._written += len(data)
        return len(data)

    def tell(self) -> int:
        return self._written


class TableWriter(ABC):
    @abstractmethod
    def add(self, columns: Columns, rows: int) -> None: ...

    @abstractmethod
    def close(self) -> None:
        """Finish the file, so that the rows so far can be read."""


class JsonLines(TableWriter):
    def __init__(self, write: Write) -> None:
        self._write = write

    def add(self, columns: Columns, rows: int) -> None:
        self._write(json_lines(columns, rows))

    def close(self) -> None:
        pass


class JsonArray(TableWriter):
    def __init__(self, write: Write) -> None:
        self._write, self._has_begun = write, False

    def add(self, columns: Columns, rows: int) -> None:
        if rows:
            items = json_lines(columns, rows, ",\n").removesuffix(",\n")
            self._write((",\n" if self._has_begun else "[\n") + items)
            self._has_begun = True

    def close(self) -> None:
        self._write("\n]\n" if self._has_begun else "[]\n")


class Gathering(TableWriter):
    """For a file whose rows all have the same columns: those that its first rows have."""

    def __init__(self, write: Write) -> None:
        self._write = write
        self._names: list[str] | None = None
        self._pieces: list[Piece] = []
        self._rows = 0

    def add(self, columns: Columns, rows: int) -> None:
        if self._names is not None and (new := [k for k in columns if k not in self._names]):
            raise UnsupportedError(
                f"a row has the column {new[0]!r:.40}, which the first rows lack; "
                "only JSON Lines can hold such a table"
            )
        last = self._pieces[-1] if self._pieces else None
        if last and _are_lists(last.columns, columns):
            for name, values in columns.items():
                last.columns[name] += values
            self._pieces[-1] = last._replace(rows=last.rows + rows)
        else:
            copied = {k: v.copy() if type(v) is list else v for k, v in columns.items()}
            self._pieces.append(Piece(copied, rows))
        self._rows += rows
        if self._is_due():
            self._flush()

    def close(self) -> None:
        self._flush()

    def _is_due(self) -> bool:
        return self._rows >= HEAD_ROWS or len(self._pieces) >= HEAD_ROWS

    def _flush(self) -> None:
        pieces, self._pieces, self._rows = self._pieces, [], 0
        if self._names is None:
            self._names = list(dict.fromkeys(name for piece in pieces for name in piece.columns))
            self._begin(self._names, pieces)
        self._write_pieces(self._names, pieces)

    @abstractmethod
    def _begin(self, names: list[str], pieces: list[Piece]) -> None: ...

    @abstractmethod
    def _write_pieces(self, names: list[str], pieces: list[Piece]) -> None: ...


def _are_lists(earlier: Columns, later: Columns) -> bool:
    """Whether both have the same columns, as lists, so that one can go on the end of the other."""
    columns = (*earlier.values(), *later.values())
    return earlier.keys() == later.keys() and all(type(column) is list for column in columns)


class Delimited(Gathering):
    def __init__(self, write: Write, delimiter: str = ",") -> None:
        super().__init__(write)
        self._delimiter = delimiter

    def _is_due(self) -> bool:
        return self._names is not None or super()._is_due()

    def _begin(self, names: list[str], pieces: list[Piece]) -> None:
        self._write(csv_line(names, self._delimiter) if names else "")

    def _write_pieces(self, names: list[str], pieces: list[Piece]) -> None:
        for piece in pieces:
            columns = {name: piece.column(name) for name in names}
            self._write(csv_lines(columns, piece.rows, self._delimiter, has_numbers=True))
