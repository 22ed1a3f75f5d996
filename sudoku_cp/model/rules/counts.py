"""Rules on how often each digit occurs in some cells."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated

from sudoku_cp.errors import InputError
from sudoku_cp.model.geometry import Geometry, Hidden
from sudoku_cp.model.grid import Grid
from sudoku_cp.model.primitives import Linear, Primitive, Table
from sudoku_cp.model.rules.base import Rule
from sudoku_cp.model.rules.fields import Cell, Cells, Groups, as_integers, each
from sudoku_cp.model.rules.flags import equal, flag_each, flag_present, new_flag, values_in


@dataclass(frozen=True)
class CountingCircles(Rule):
    """A digit in a circle is the number of circles of its colour that hold that digit.

    >>> CountingCircles("r1c1 r1c2 r2c8").holds(grid)  # one 1, and two 2s
    True
    """

    cells: Cells

    def holds(self, grid: Grid) -> bool:
        return all(digit == count for digit, count in Counter(grid.digits(self.cells)).items())

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        values = [
            value for value in values_in(self.cells, geometry) if 0 < value <= len(self.cells)
        ]
        used, splits = [new_flag() for _ in values], self._by_house(geometry)
        yield from (Table.among(cell, values) for cell in self.cells)
        yield Linear(used, values, len(self.cells))
        for value, is_used in zip(values, used, strict=True):
            flags = yield from flag_each(self.cells, geometry, [value])
            for parts in splits:
                tallies = [flags[part[0]] if len(part) == 1 else new_flag() for part in parts]
                for part, tally in zip(parts, tallies, strict=True):
                    if len(part) > 1:
                        yield Linear.balance([flags[at] for at in part], [tally])
                yield Linear([*tallies, is_used], [*[1] * len(tallies), -value], 0)

    def _by_house(self, geometry: Geometry) -> list[list[list[int]]]:
        """The circles' numbers, split by row, by column and by box. A part has a digit once."""
        everyone = range(len(self.cells))
        if (
            not geometry.has_houses
            or not set(self.cells) <= set(geometry.cells)
            or len(set(self.cells)) < len(self.cells)
        ):
            return [[[at] for at in everyone]]
        return [
            [
                part
                for house in houses
                if (part := [at for at in everyone if self.cells[at] in house])
            ]
            for houses in (geometry.rows, geometry.columns, geometry.boxes)
            if houses
        ]


@dataclass(frozen=True)
class CountDistinct(Rule):
    """The digit in a tinted circle counts the different digits in the area of its colour.

    >>> CountDistinct("r1c2", "r2c1 r2c2 r3c7").holds(grid)  # 2 counts 4 5 4
    True
    """

    cell: Cell
    cells: Cells

    def holds(self, grid: Grid) -> bool:
        return grid[self.cell] == len(set(grid.digits(self.cells)))

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        present = yield from flag_present(self.cells, geometry)
        yield Table.among(self.cell, range(1, len(self.cells) + 1))
        yield Linear.balance(list(present.values()), [self.cell])


def _as_count(value: object) -> tuple[int, ...]:
    if len(pair := as_integers(value)) != 2:
        raise InputError(f"expected a count and a digit, like [2, 3], not {value!r:.40}")
    return pair


@dataclass(frozen=True)
class LookAndSay(Rule):
    """A cage marked 2x3 holds exactly two 3s, and so on. Digits that it does not name are free.

    >>> LookAndSay("r1c3 r1c4 r2c9", counts=[(2, 3)]).holds(grid)  # 3 4 3
    True
    """

    cells: Cells
    counts: Annotated[Sequence[tuple[int, ...]], each(_as_count)]
    """Pairs of a count and a digit."""

    def holds(self, grid: Grid) -> bool:
        digits = grid.digits(self.cells)
        return all(digits.count(digit) == count for count, digit in self.counts)

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        named = {digit: count for count, digit in self.counts}
        if sum(named.values()) >= len(self.cells):
            yield from (Table.among(cell, named) for cell in self.cells)
        for cell in self.cells:
            geometry.index(cell)
        for count, digit in self.counts:
            flags = yield from flag_each(self.cells, geometry, [digit])
            yield Linear.balance(flags, total=count)


@dataclass(frozen=True)
class SameValues(Rule):
    """Areas marked ~ with the same letter hold the same digits, each as often, in any order.

    >>> SameValues(["r1c1 r1c2", "r2c8 r2c7"]).holds(grid)  # 1 2, and 2 1
    True
    """

    groups: Groups

    def holds(self, grid: Grid) -> bool:
        return len({tuple(sorted(grid.digits(group))) for group in self.groups}) <= 1

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        cells = [cell for group in self.groups for cell in group]
        values = values_in(cells, geometry)
        if len(cells) == len(self.groups):
            yield from equal(pairwise(cells), geometry)
            return
        for value in values:
            count = Hidden(range(len(self.groups[0]) + 1))
            for group in self.groups:
                flags = yield from flag_each(group, geometry, [value])
                yield Linear.balance(flags, [count])
