"""The shape of a grid: cell names, rows, columns and boxes, as precomputed data."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from math import isqrt
from typing import Any, TypeAlias

from sudoku_cp.errors import InputError

MIN_SIZE, MAX_SIZE = 4, 64

Line: TypeAlias = tuple[str, ...]
Box: TypeAlias = str | Sequence[int]

ORTHOGONAL = ((-1, 0), (0, -1), (0, 1), (1, 0))
_NAME = re.compile(r"r([0-9]{1,3})c([0-9]{1,3})", re.IGNORECASE)


def cell_name(row: int, column: int) -> str:
    return f"r{row}c{column}"


def locate(cell: object) -> tuple[int, int]:
    """The row and column of a named cell, from 1."""
    match = _NAME.fullmatch(cell.strip()) if isinstance(cell, str) else None
    if not match:
        raise InputError(f"{cell!r:.40} is not a cell name like 'r1c1'")
    return int(match[1]), int(match[2])


def size_for(cells: int) -> int | None:
    """The size of the grid that has this many cells, if there is one."""
    size = isqrt(cells)
    return size if size * size == cells and MIN_SIZE <= size <= MAX_SIZE else None


def parse_box(box: Box) -> tuple[int, int]:
    """Read a box shape given as "2x3" or (2, 3)."""
    if isinstance(box, str):
        if match := re.fullmatch(r"([0-9]{1,3})\s*x\s*([0-9]{1,3})", box.strip().lower()):
            return int(match[1]), int(match[2])
    elif isinstance(box, Sequence) and [type(side) for side in box] == [int, int]:
        rows, columns = map(int, box)
        if rows > 0 and columns > 0:
            return rows, columns
    raise InputError(f"box {box!r:.40} is not rows x columns, like 2x3, or 'none'")


@dataclass(frozen=True)
class Geometry:
    """A square grid tiled by boxes. Boxes one row high are the rows, so they mean "no boxes"."""

    box_rows: int
    box_columns: int

    @staticmethod
    def of(size: int, box: Box | None = None) -> "Geometry":
        """The geometry of a size; default boxes are as square as can be, and never tall."""
        if type(size) is not int or not MIN_SIZE <= size <= MAX_SIZE:
            raise InputError(f"size {size!r:.40} is outside {MIN_SIZE} to {MAX_SIZE}")
        if box is None:
            rows = max(height for height in range(1, isqrt(size) + 1) if size % height == 0)
        elif isinstance(box, str) and box.lower() == "none":
            rows = 1
        else:
            rows, columns = parse_box(box)
            if rows * columns != size:
                raise InputError(f"{rows}x{columns} boxes do not fit a {size}x{size} grid")
        return _shared(1, size) if rows == size else _shared(rows, size // rows)

    def __reduce__(self) -> tuple[Any, ...]:
        return _shared, (self.box_rows, self.box_columns)

    @cached_property
    def size(self) -> int:
        return self.box_rows * self.box_columns

    @property
    def digits(self) -> range:
        return range(1, self.size + 1)

    @property
    def box(self) -> str:
        """The box shape as people write it."""
        return "none" if self.box_rows == 1 else f"{self.box_rows}x{self.box_columns}"

    @property
    def has_default_boxes(self) -> bool:
        return self == Geometry.of(self.size)

    @cached_property
    def rows(self) -> tuple[Line, ...]:
        return tuple(self.block(row, 1, 1, self.size) for row in self.digits)

    @cached_property
    def columns(self) -> tuple[Line, ...]:
        return tuple(zip(*self.rows, strict=True))

    @cached_property
    def boxes(self) -> tuple[Line, ...]:
        if self.box_rows == 1:
            return ()
        return tuple(
            self.block(top, left, self.box_rows, self.box_columns)
            for top in self.digits[:: self.box_rows]
            for left in self.digits[:: self.box_columns]
        )

    @cached_property
    def cells(self) -> Line:
        return sum(self.rows, ())

    @cached_property
    def _indexes(self) -> dict[str, int]:
        return {cell: index for index, cell in enumerate(self.cells)}

    def index(self, cell: str) -> int:
        """The position of a cell in reading order."""
        try:
            return self._indexes[cell]
        except (KeyError, TypeError):
            row, column = locate(cell)
        if not self.contains(row, column):
            raise InputError(f"cell {cell} is off the {self.size}x{self.size} grid")
        return (row - 1) * self.size + column - 1

    @cached_property
    def _houses(self) -> dict[Line, tuple[int, ...]]:
        return {h: tuple(map(self.index, h)) for h in (*self.rows, *self.columns, *self.boxes)}

    def indexes(self, cells: Iterable[str]) -> tuple[int, ...]:
        """The positions of some cells. Every solution's check asks for those of the houses."""
        names = tuple(cells)
        return self._houses.get(names) or tuple(map(self.index, names))

    def contains(self, row: int, column: int) -> bool:
        return 1 <= row <= self.size and 1 <= column <= self.size

    def block(self, top: int, left: int, height: int, width: int) -> Line:
        """The cells of a rectangle, in reading order."""
        return tuple(cell_name(top + r, left + c) for r in range(height) for c in range(width))

    def ray(self, row: int, column: int, step: tuple[int, int]) -> Line:
        """The cells from a start, step by step, to the edge."""
        places = ((row + k * step[0], column + k * step[1]) for k in range(self.size))
        return tuple(cell_name(*place) for place in places if self.contains(*place))

    def neighbours(self, cell: str, moves: Sequence[tuple[int, int]] = ORTHOGONAL) -> Line:
        row, column = locate(cell)
        places = ((row + down, column + right) for down, right in moves)
        return tuple(cell_name(*place) for place in places if self.contains(*place))

    def pairs(self, moves: Sequence[tuple[int, int]] = ORTHOGONAL) -> Iterator[tuple[str, str]]:
        """Each two cells that are one move apart, once."""
        forward = [move for move in moves if move > (0, 0)]
        return ((cell, other) for cell in self.cells for other in self.neighbours(cell, forward))


@cache
def _shared(box_rows: int, box_columns: int) -> Geometry:
    return Geometry(box_rows, box_columns)


CLASSIC = Geometry.of(9)
