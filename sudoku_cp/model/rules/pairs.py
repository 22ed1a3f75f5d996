"""Rules on two cells at a time: dots, letters and signs, and their negative forms."""

from collections.abc import Iterator
from dataclasses import dataclass

from sudoku_cp.model.geometry import Geometry
from sudoku_cp.model.grid import Grid
from sudoku_cp.model.primitives import Primitive, Table
from sudoku_cp.model.rules.base import Rule
from sudoku_cp.model.rules.fields import (
    AnyCells,
    Cell,
    Integer,
    Integers,
    Pair,
    Pairs,
    Positive,
    refuse_run_together,
)


@dataclass(frozen=True)
class Difference(Rule):
    """Digits joined by a white dot differ by `value`.

    >>> Difference("r1c1 r1c2").holds(grid)  # 1 2
    True
    """

    cells: Pair
    value: Integer = 1

    def holds(self, grid: Grid) -> bool:
        digits = grid.digits(self.cells)
        return max(digits) - min(digits) == self.value

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        gap = self.value
        yield Table.of(self.cells, geometry, lambda a, b: abs(a - b) == gap, key=(Difference, gap))


@dataclass(frozen=True)
class Ratio(Rule):
    """Of two digits joined by a black dot, one is `value` times the other.

    >>> Ratio("r1c2 r2c2").holds(grid)  # 2 5
    False
    """

    cells: Pair
    value: Positive = 2

    def holds(self, grid: Grid) -> bool:
        digits = grid.digits(self.cells)
        return max(digits) == self.value * min(digits)

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        k = self.value
        yield Table.of(self.cells, geometry, lambda a, b: a == k * b or b == k * a, key=(Ratio, k))


@dataclass(frozen=True)
class XV(Rule):
    """Digits joined by an X sum to 10, by a V to 5, and by a number to that number.

    >>> XV("r1c2 r1c3", total=5).holds(grid)  # 2 + 3
    True
    """

    cells: Pair
    total: Integer

    def holds(self, grid: Grid) -> bool:
        return sum(grid.digits(self.cells)) == self.total

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        total = self.total
        yield Table.of(self.cells, geometry, lambda a, b: a + b == total, key=(XV, total))


@dataclass(frozen=True)
class GreaterThan(Rule):
    """The sign points from the first digit to the second, which is smaller.

    >>> GreaterThan("r2c1 r1c1").holds(grid)  # 4 > 1
    True
    """

    cells: Pair

    def holds(self, grid: Grid) -> bool:
        return grid[self.cells[0]] > grid[self.cells[1]]

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        yield Table.of(self.cells, geometry, lambda a, b: a > b, key=GreaterThan)


@dataclass(frozen=True)
class Extremum(Rule):
    cell: Cell
    exempt: AnyCells = ()
    """Neighbours that the rule passes over, usually because they have the same mark."""

    def neighbours(self, geometry: Geometry) -> list[str]:
        geometry.index(self.cell)
        return [other for other in geometry.neighbours(self.cell) if other not in self.exempt]


class Minimum(Extremum):
    """A shaded cell with inward arrows is smaller than the neighbours at those sides.

    >>> Minimum("r1c1").holds(grid)  # 1, beside 2 and 4
    True
    """

    def holds(self, grid: Grid) -> bool:
        return all(grid[self.cell] < d for d in grid.digits(self.neighbours(grid.geometry)))

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        for other in self.neighbours(geometry):
            yield from GreaterThan((other, self.cell)).lower(geometry)


class Maximum(Extremum):
    """A shaded cell with outward arrows is greater than the neighbours at those sides.

    >>> Maximum("r1c9").holds(grid)  # 9, beside 8 and 3
    True
    """

    def holds(self, grid: Grid) -> bool:
        return all(grid[self.cell] > d for d in grid.digits(self.neighbours(grid.geometry)))

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        for other in self.neighbours(geometry):
            yield from GreaterThan((self.cell, other)).lower(geometry)


@dataclass(frozen=True)
class Negative(Rule):
    """A rule on every two orthogonal neighbours, but for the pairs in `exempt`."""

    exempt: Pairs = ()
    is_clue = False

    def pairs(self, geometry: Geometry) -> list[tuple[str, str]]:
        exempt = {tuple(sorted(pair, key=geometry.index)) for pair in self.exempt}
        return [pair for pair in geometry.pairs() if pair not in exempt]

    def ban(self, geometry: Geometry, banned: set[tuple[int, int]]) -> Iterator[Primitive]:
        def is_allowed(one: int, other: int) -> bool:
            return (one, other) not in banned and (other, one) not in banned

        return Table.each(self.pairs(geometry), geometry, is_allowed, key=(Negative, *banned))


class NonConsecutive(Negative):
    """Orthogonal neighbours do not differ by 1.

    >>> NonConsecutive().holds(grid)  # 1 stands beside 2
    False
    """

    def describe(self) -> str:
        return ("Unless they are marked, o" if self.exempt else "O") + super().describe()[1:]

    def holds(self, grid: Grid) -> bool:
        return all(abs(grid[a] - grid[b]) != 1 for a, b in self.pairs(grid.geometry))

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        return self.ban(geometry, {(digit, digit + 1) for digit in geometry.digits})


@dataclass(frozen=True)
class NegativeRatio(Negative):
    """Unmarked neighbours are not in a black dot's ratio.

    >>> NegativeRatio().holds(grid)  # 1 stands beside 2
    False
    """

    values: Integers = (2,)

    def holds(self, grid: Grid) -> bool:
        pairs = map(grid.digits, self.pairs(grid.geometry))
        return not any(max(pair) == k * min(pair) for pair in pairs for k in self.values)

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        refuse_run_together(self.values, geometry.digits)
        return self.ban(geometry, {(d, d * k) for d in geometry.digits for k in self.values})


class NegativeXV(Negative):
    """Unmarked neighbours sum to neither 5 nor 10.

    >>> NegativeXV().holds(grid)  # 2 stands beside 3
    False
    """

    def holds(self, grid: Grid) -> bool:
        return all(grid[a] + grid[b] not in (5, 10) for a, b in self.pairs(grid.geometry))

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        return self.ban(geometry, {(d, total - d) for d in geometry.digits for total in (5, 10)})
