"""A grid of digits, its one-line form, and the Python values that can stand for one."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from numbers import Real
from typing import Any, TypeAlias

from sudoku_cp.errors import InputError
from sudoku_cp.model.geometry import MAX_SIZE, Geometry, cell_name, size_for

SYMBOLS = ".123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
"""The symbol for each digit in the one-line form, from the blank up to 35."""

Digits: TypeAlias = tuple[int, ...]
GridLike: TypeAlias = "str | Iterable[Any] | Grid"

_VALUES = {symbol: digit for digit, symbol in enumerate(SYMBOLS)} | {"": 0, "_": 0, "0": 0}


@dataclass(frozen=True, repr=False)
class Grid:
    """Digits on a grid. `str(grid)` is the one-line form, and `grid["r1c1"]` is one digit."""

    flat: Digits
    geometry: Geometry = field(compare=False)

    @property
    def size(self) -> int:
        return self.geometry.size

    @property
    def rows(self) -> tuple[Digits, ...]:
        return tuple(self.flat[at : at + self.size] for at in range(0, len(self.flat), self.size))

    def __getitem__(self, cell: str) -> int:
        return self.flat[self.geometry.index(cell)]

    def digits(self, cells: Iterable[str]) -> list[int]:
        """The digits in these cells, in their order."""
        flat = self.flat
        return [flat[at] for at in self.geometry.indexes(cells)]

    def __str__(self) -> str:
        return one_line(self.flat)

    def __repr__(self) -> str:
        return f"<Grid {self}>"


def one_line(digits: Sequence[int]) -> str:
    """A symbol a cell; above 35x35, integers separated by spaces."""
    if len(digits) >= len(SYMBOLS) ** 2:
        return " ".join(map(str, digits))
    return "".join([SYMBOLS[digit] for digit in digits])


def read_digits(value: GridLike, size: int | None = None) -> Digits:
    """The digits of the one-line form, of a flat sequence, or of a sequence of rows."""
    cells = _flatten(value)
    found = size_for(len(cells))
    if found is None or found != (size or found):
        expected = f"{size * size}" if size else "81 for a 9x9 grid, or another square up to 4096"
        raise InputError(f"{len(cells)} cells, expected {expected}")
    if set(map(type, cells)) == {int} and min(cells) >= 0 and max(cells) <= found:
        return tuple(cells)
    return tuple([_digit(cell, index, found) for index, cell in enumerate(cells)])


def _flatten(value: GridLike) -> Sequence[Any]:
    if isinstance(value, Grid):
        return value.flat
    items = _items(value.split() if isinstance(value, str) else value)
    if len(items) == 1 and isinstance(value, str):
        return list(items[0])
    if not any(len(item) > 2 if isinstance(item, str) else _is_row(item) for item in items):
        return items
    rows = [list(item) if isinstance(item, str) else _items(item) for item in items]
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows):
            raise InputError(f"row {number} has {len(row)} cells, expected {len(rows)}")
    return [cell for row in rows for cell in row]


def _is_row(item: object) -> bool:
    return type(item) is not int and isinstance(item, Iterable)


def _items(value: Any) -> list[Any]:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if not isinstance(value, Iterable) or isinstance(value, Mapping | set | frozenset | bytes):
        raise InputError(f"expected text or a sequence of cells, not {type(value).__name__}")
    return list(islice(value, MAX_SIZE**2 + 1))


def _digit(cell: Any, index: int, size: int) -> int:
    digit: int | None = None
    if type(cell) is int:
        digit = cell
    elif isinstance(cell, str):
        text = cell.strip().upper()
        digit = int(text) if len(text) == 2 and text.isdecimal() else _VALUES.get(text)
    elif cell is None:
        digit = 0
    elif isinstance(cell, Real) and not isinstance(cell, bool) and float(cell).is_integer():
        digit = int(float(cell))
    if digit is None or not -1 <= digit <= size:
        place = cell_name(index // size + 1, index % size + 1)
        raise InputError(f"{cell!r:.40} in {place} is not a digit of a {size}x{size} grid")
    return max(digit, 0)
