"""Rows of a table as named columns, whichever container they came from or go to."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Protocol, TypeAlias

Column: TypeAlias = Any
"""A list, a NumPy or Arrow array, or one of the classes in `columns`."""
Rows: TypeAlias = Any
"""Which rows: a slice, or an array of their indexes."""


class Coding(Protocol):
    """The way in which a column holds grids."""

    @property
    def size(self) -> int: ...

    def read(self, column: Column) -> tuple[Any, Any]:
        """The (n, cells) digits, and a flag for each row that holds a grid in just this way."""

    def write(self, digits: Any) -> Column:
        """A column that holds these digits."""


class Frame(NamedTuple):
    """Columns of one length, and which of them are the puzzle, its solution and its name.

    A grid takes one column, or one for each cell.
    """

    columns: Mapping[str, Column]
    puzzle: tuple[str, ...] = ()
    solution: tuple[str, ...] = ()
    name: str | None = None
    codings: tuple[Coding | None, Coding | None] = (None, None)
    """Of the puzzle and of the solution, where they are known."""

    def take(self, rows: Rows) -> "Frame":
        columns = {name: take(column, rows) for name, column in self.columns.items()}
        return self._replace(columns=columns)

    def others(self) -> dict[str, Column]:
        """The columns that hold no part of the puzzle or of its solution."""
        grids = {*self.puzzle, *self.solution}
        return {name: column for name, column in self.columns.items() if name not in grids}


def is_arrow(column: Column) -> bool:
    return hasattr(column, "to_pylist")


def is_table(value: object) -> bool:
    """Whether it is a DataFrame, or Arrow's table or batch."""
    return hasattr(value, "columns") and hasattr(value, "shape")


def take(column: Column, rows: Rows) -> Column:
    if isinstance(rows, slice):
        return column[rows]
    if isinstance(column, list):
        return [column[row] for row in rows.tolist()]
    return _take_from_arrow(column, rows) if is_arrow(column) else column[rows]


def _take_from_arrow(column: Column, rows: Rows) -> Column:
    """The indexes go as a buffer, since pyarrow would import pandas to convert them."""
    import pyarrow as pa

    if column.type in (pa.string_view(), pa.binary_view()):  # which Arrow cannot take from
        return _take_from_arrow(column.cast(pa.large_binary()), rows).cast(column.type)
    indexes = pa.py_buffer(rows.astype("int64"))
    return column.take(pa.Array.from_buffers(pa.int64(), len(rows), [None, indexes]))


def values_of(column: Column) -> list[Any]:
    """A column as plain Python values, with None for a null."""
    if isinstance(column, list):
        return column
    values: list[Any] = column.to_pylist() if is_arrow(column) else column.tolist()
    return values


def distinct_names(names: Iterable[str]) -> tuple[str, ...]:
    """A column with no name is called by its number, which a repeated name has added to it."""
    found: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        name = name or f"column_{number}"
        while name in found:
            name = f"{name}_{number}"
        found[name] = None
    return tuple(found)
