"""Rules that add digits up."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Annotated

from sudoku_cp.model.geometry import Geometry, Hidden
from sudoku_cp.model.grid import Grid
from sudoku_cp.model.primitives import AllDifferent, Linear, Primitive, Table, write_sum
from sudoku_cp.model.rules.base import Rule
from sudoku_cp.model.rules.fields import (
    Cells,
    Flag,
    Groups,
    Integer,
    Integers,
    Path,
    Positive,
    as_integer,
    optional,
)


@dataclass(frozen=True)
class Cage(Rule):
    """Digits in a cage do not repeat, and sum to its total if it has one.

    >>> Cage("r1c1 r1c2 r2c1", total=7).holds(grid)  # 1 + 2 + 4
    True
    """

    cells: Cells
    total: Annotated[int | None, optional(as_integer)] = None

    def holds(self, grid: Grid) -> bool:
        digits = grid.digits(self.cells)
        return len(set(digits)) == len(set(self.cells)) and self.total in (None, sum(digits))

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        yield AllDifferent(tuple(dict.fromkeys(self.cells)))
        if self.total is not None:
            yield Linear.balance(self.cells, total=self.total)


@dataclass(frozen=True)
class Sum(Rule):
    """The digits, each times its coefficient if there are any, sum to `total`. They may repeat.

    >>> Sum("r1c1 r1c2", total=12, coefficients=[10, 1]).holds(grid)  # 10 * 1 + 2
    True
    """

    cells: Cells
    total: Integer
    coefficients: Integers = ()

    def describe(self) -> str:
        weights = self.coefficients or (1,) * len(self.cells)
        return f"{write_sum(self.cells, weights)} = {self.total}"

    def holds(self, grid: Grid) -> bool:
        digits = grid.digits(self.cells)
        if self.coefficients:
            digits = [k * digit for k, digit in zip(self.coefficients, digits, strict=True)]
        return sum(digits) == self.total

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        yield Linear(self.cells, self.coefficients or (1,) * len(self.cells), self.total)


@dataclass(frozen=True)
class Arrow(Rule):
    """Digits on an arrow sum to its bulb; a bulb of several cells reads as a number.

    >>> Arrow(bulb="r2c2", shaft="r1c2 r1c3").holds(grid)  # 5 is 2 + 3
    True
    """

    bulb: Cells
    shaft: Cells

    def holds(self, grid: Grid) -> bool:
        number = 0
        for digit in grid.digits(self.bulb):
            number = 10 * number + digit
        return sum(grid.digits(self.shaft)) == number

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        places = [-(10**power) for power in reversed(range(len(self.bulb)))]
        ones = [1] * len(self.shaft)
        yield Linear((*self.bulb, *self.shaft), (*places, *ones), 0)


@dataclass(frozen=True)
class DoubleArrow(Rule):
    """The two ends of the line sum to the same as the digits between them.

    >>> DoubleArrow("r1c1 r1c2 r1c3 r1c4").holds(grid)  # 1 + 4 is 2 + 3
    True
    """

    cells: Path

    def holds(self, grid: Grid) -> bool:
        first, *inner, last = grid.digits(self.cells)
        return first + last == sum(inner)

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        yield Linear.balance(self.cells[1:-1], (self.cells[0], self.cells[-1]))


@dataclass(frozen=True)
class RegionSum(Rule):
    """Box borders cut the line into segments that all have the same sum.

    >>> RegionSum(["r1c1 r1c2 r1c3", "r1c6"]).holds(grid)  # 1 + 2 + 3 is 6
    True
    """

    segments: Groups

    def holds(self, grid: Grid) -> bool:
        return len({sum(grid.digits(segment)) for segment in self.segments}) <= 1

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        for segment in self.segments:
            for cell in segment:
                geometry.index(cell)  # refuses a stray cell, even if there is one segment
        for left, right in pairwise(sorted(self.segments, key=len)):
            yield Linear.balance(right, left)


@dataclass(frozen=True)
class Zipper(Rule):
    """Digits equally far from the middle of the line have one sum: the middle digit, if any.

    >>> Zipper("r1c2 r2c2 r1c3").holds(grid)  # 2 + 3 is 5
    True
    """

    cells: Path

    def holds(self, grid: Grid) -> bool:
        digits = grid.digits(self.cells)
        half = len(digits) // 2
        sums = {digits[k] + digits[-1 - k] for k in range(half)}
        return len(sums | set(digits[half:-half])) == 1

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        rest, parts = list(self.cells), []
        while rest:
            parts.append([rest.pop(0), rest.pop()] if len(rest) > 1 else [rest.pop()])
        for part in parts:
            yield Linear.balance(part, parts[-1])


@dataclass(frozen=True)
class SumLine(Rule):
    """The line can be cut into segments that each sum to `total`.

    >>> SumLine("r1c1 r2c1 r1c2 r1c3", total=5).holds(grid)  # 1 + 4, and 2 + 3
    True
    """

    cells: Cells
    total: Positive = 10
    loop: Flag = False
    """Whether the last cell joins the first. A loop must have a digit other than 0."""

    def holds(self, grid: Grid) -> bool:
        def can_be_cut(digits: list[int]) -> bool:
            cuts = {total for total in accumulate(digits) if total and total % self.total == 0}
            return len(cuts) * self.total == sum(digits)

        digits = grid.digits(self.cells)
        if self.loop:
            turned = (digits[at:] + digits[:at] for at in range(len(digits)))
            return any(digits) and any(map(can_be_cut, turned))
        return can_be_cut(digits)

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        """A hidden variable before each cell is what its segment has so far."""
        most = sum(geometry.values(cell)[-1] for cell in self.cells)
        carried = [Hidden(range(min(self.total, most + 1))) for _ in self.cells]
        if self.loop:
            yield Linear.between(self.cells, [1] * len(self.cells), low=self.total)
        else:
            yield Table.among(carried[0], [0])

        def adds_up(before: int, digit: int, after: int) -> bool:
            return before + digit == after or (before + digit, after) == (self.total, 0)

        scopes = zip(carried, self.cells, carried[1:] + carried[:1], strict=True)
        yield from Table.each(scopes, geometry, adds_up, key=(SumLine, self.total))
