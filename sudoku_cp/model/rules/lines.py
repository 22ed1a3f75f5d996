"""Rules along a drawn line, other than sums."""

from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations, pairwise
from typing import Annotated

from sudoku_cp.model.geometry import Geometry
from sudoku_cp.model.grid import Grid
from sudoku_cp.model.primitives import AllDifferent, AnyOf, Automaton, Primitive, Table
from sudoku_cp.model.rules.base import Rule
from sudoku_cp.model.rules.fields import Cells, Flag, Path, Positive, SomeCells, at_least
from sudoku_cp.model.rules.flags import equal, values_in


@dataclass(frozen=True)
class Thermometer(Rule):
    """Digits rise along a thermometer from its bulb, the first cell.

    >>> Thermometer("r1c1 r2c1 r3c1").holds(grid)  # 1 4 7
    True
    """

    cells: Path
    slow: Flag = False

    def describe(self) -> str:
        if self.slow:
            return "Digits never fall along a slow (blue) thermometer from its bulb."
        return "Digits rise along a thermometer from its bulb."

    def holds(self, grid: Grid) -> bool:
        digits = grid.digits(self.cells)
        return digits == sorted(digits if self.slow else set(digits))

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        least = 0 if self.slow else 1
        return Table.each(
            pairwise(self.cells), geometry, lambda a, b: b - a >= least, key=(Thermometer, least)
        )


@dataclass(frozen=True)
class Whisper(Rule):
    """Neighbours on the line differ by at least `difference`.

    >>> Whisper("r3c3 r3c4 r2c4").holds(grid)  # 9 1 7
    True
    """

    cells: Path
    difference: Positive = 5

    def holds(self, grid: Grid) -> bool:
        return min(abs(a - b) for a, b in pairwise(grid.digits(self.cells))) >= self.difference

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        gap = self.difference
        return Table.each(
            pairwise(self.cells), geometry, lambda a, b: abs(a - b) >= gap, key=(Whisper, gap)
        )


@dataclass(frozen=True)
class Renban(Rule):
    """The digits on the line are consecutive, in any order, with no repeat.

    >>> Renban("r1c3 r1c2 r2c1").holds(grid)  # 3 2 4
    True
    """

    cells: Cells

    def holds(self, grid: Grid) -> bool:
        digits = sorted(grid.digits(set(self.cells)))
        return digits == list(range(digits[0], digits[0] + len(digits)))

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        cells = tuple(dict.fromkeys(self.cells))
        yield AllDifferent(cells)
        yield from Table.each(
            _pairs(cells, geometry),
            geometry,
            lambda a, b: 0 < abs(a - b) < len(cells),
            key=(Renban, len(cells)),
        )


@dataclass(frozen=True)
class Nabner(Rule):
    """Any two digits on the line differ by at least 2.

    >>> Nabner("r1c1 r2c1 r3c1").holds(grid)  # 1 4 7
    True
    """

    cells: Cells

    def holds(self, grid: Grid) -> bool:
        return all(b - a >= 2 for a, b in pairwise(sorted(grid.digits(set(self.cells)))))

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        cells = tuple(dict.fromkeys(self.cells))
        yield AllDifferent(cells)
        yield from Table.each(
            _pairs(cells, geometry), geometry, lambda a, b: abs(a - b) > 1, key=Nabner
        )


@dataclass(frozen=True)
class Palindrome(Rule):
    """The line reads the same from both ends.

    >>> Palindrome("r2c2 r3c3 r4c4").holds(grid)  # 5 9 5
    True
    """

    cells: Path

    def holds(self, grid: Grid) -> bool:
        return grid.digits(self.cells) == grid.digits(reversed(self.cells))

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        half = self.cells[: (len(self.cells) + 1) // 2]
        yield from equal(zip(half, reversed(self.cells), strict=False), geometry)


@dataclass(frozen=True)
class Between(Rule):
    """The inner digits of the line lie strictly between those at its two ends.

    >>> Between("r1c1 r2c2 r2c1 r3c1").holds(grid)  # 5 and 4 are between 1 and 7
    True
    """

    cells: Path

    def holds(self, grid: Grid) -> bool:
        first, *inner, last = grid.digits(self.cells)
        return all(min(first, last) < digit < max(first, last) for digit in inner)

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        def keep_going(state: tuple[int, int], digit: int) -> tuple[int, int] | None:
            previous, direction = state
            turn = (digit > previous) - (digit < previous)
            if previous < 0:
                return digit, 0
            return (digit, turn) if turn and direction in (0, turn) else None

        first, *inner, last = (geometry.names[geometry.index(cell)] for cell in self.cells)
        for cell in inner:
            yield Automaton.of(
                (first, cell, last), geometry, (-1, 0), keep_going, bool, key=Between
            )


@dataclass(frozen=True)
class Lockout(Rule):
    """The diamonds differ by at least `difference`, and the line is outside their range.

    >>> Lockout("r1c1 r2c3 r2c2").holds(grid)  # 6 is outside 1 to 5
    True
    """

    cells: Path
    difference: Positive = 4

    def holds(self, grid: Grid) -> bool:
        first, *inner, last = grid.digits(self.cells)
        low, high = sorted([first, last])
        return high - low >= self.difference and not any(low <= digit <= high for digit in inner)

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        def is_outside(one: int, other: int, digit: int) -> bool:
            return abs(one - other) >= self.difference and (digit - one) * (digit - other) > 0

        first, *inner, last = self.cells
        yield from Whisper((first, last), self.difference).lower(geometry)
        yield from Table.each(
            [(first, last, cell) for cell in inner],
            geometry,
            is_outside,
            key=(Lockout, self.difference),
        )


@dataclass(frozen=True)
class ValueIndexing(Rule):
    """The digit on the dot recurs X cells beyond the arrow's second cell, which holds X.

    >>> ValueIndexing("r2c7 r1c2 r1c3 r1c1").holds(grid)  # 1 2 3 1
    True
    """

    cells: Annotated[Sequence[str], SomeCells(3)]

    def holds(self, grid: Grid) -> bool:
        digit, steps, *beyond = grid.digits(self.cells)
        return 1 <= steps <= len(beyond) and beyond[steps - 1] == digit

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        source, pointer, *targets = self.cells
        matches = equal([(source, target) for target in targets], geometry)
        yield AnyOf([[Table.among(pointer, [k]), match] for k, match in enumerate(matches, 1)])


@dataclass(frozen=True)
class Entropic(Rule):
    """Any three successive cells hold a low, a middle and a high digit.

    >>> Entropic("r1c1 r2c1 r3c1 r4c1").holds(grid)  # 1 4 7 2
    True
    """

    cells: Path

    def holds(self, grid: Grid) -> bool:
        digits = grid.geometry.digits
        outer = round(len(digits) / 3)
        bands = [
            (d >= digits[0] + outer) + (d > digits[-1] - outer) for d in grid.digits(self.cells)
        ]
        return all(len(set(w)) == len(w) for w in (bands[k : k + 3] for k in range(len(bands))))

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        digits = geometry.digits
        outer = (len(digits) + 1) // 3
        starts = digits.start + outer, digits.stop - outer
        return _cycle(self.cells, geometry, 3, partial(bisect_right, starts), (Entropic, starts))


@dataclass(frozen=True)
class Modular(Rule):
    """Any `modulus` successive cells differ modulo `modulus`.

    >>> Modular("r1c1 r1c2 r1c3 r1c4").holds(grid)  # 1 2 3 4
    True
    """

    cells: Path
    modulus: Annotated[int, at_least(2)] = 3

    def holds(self, grid: Grid) -> bool:
        rests = [digit % self.modulus for digit in grid.digits(self.cells)]
        windows = (rests[k : k + self.modulus] for k in range(len(rests)))
        return all(len(set(window)) == len(window) for window in windows)

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        modulus = self.modulus
        return _cycle(self.cells, geometry, modulus, lambda d: d % modulus, (Modular, modulus))


def _pairs(cells: Cells, geometry: Geometry) -> Iterator[tuple[str, str]]:
    """Each two of some cells that all differ; none if they are too many to do so."""
    return combinations(cells if len(cells) <= len(values_in(cells, geometry)) else (), 2)


def _cycle(
    cells: Cells, geometry: Geometry, period: int, kind: Callable[[int], int], key: Hashable
) -> Iterator[Primitive]:
    """Cells under a period apart are of different kinds; so those a period apart are alike."""
    near = ((cell, other) for at, cell in enumerate(cells) for other in cells[at + 1 : at + period])
    yield from Table.each(near, geometry, lambda a, b: kind(a) != kind(b), key=(key, "near"))
    apart = zip(cells, cells[period:], strict=False)
    yield from Table.each(apart, geometry, lambda a, b: kind(a) == kind(b), key=(key, "apart"))
