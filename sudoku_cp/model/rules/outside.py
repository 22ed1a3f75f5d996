"""Clues written outside the grid, about the line of cells seen from there."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import Annotated, TypeAlias

from sudoku_cp.errors import InputError
from sudoku_cp.model.geometry import Geometry, Line, locate
from sudoku_cp.model.grid import Grid
from sudoku_cp.model.primitives import Automaton, Linear, Primitive
from sudoku_cp.model.rules.base import Rule
from sudoku_cp.model.rules.fields import Cell, Integer, one_of

STRAIGHT = {"right": (0, 1), "left": (0, -1), "down": (1, 0), "up": (-1, 0)}
SLANTED = {"down-right": (1, 1), "down-left": (1, -1), "up-right": (-1, 1), "up-left": (-1, -1)}

_State: TypeAlias = tuple[int, int]


@dataclass(frozen=True)
class Outside(Rule):
    """A clue that stands just outside `start` and looks in `direction`."""

    start: Cell
    direction: Annotated[str, one_of(*STRAIGHT)]
    value: Integer

    @property
    def step(self) -> tuple[int, int]:
        return (STRAIGHT | SLANTED)[self.direction]

    @property
    def place(self) -> tuple[int, int]:
        """The row and column where the clue is written."""
        row, column = locate(self.start)
        return row - self.step[0], column - self.step[1]

    def line(self, geometry: Geometry) -> Line:
        geometry.index(self.start)
        if geometry.contains(*self.place):
            raise InputError(f"a line going {self.direction} cannot enter the grid at {self.start}")
        return geometry.ray(*locate(self.start), self.step)


@dataclass(frozen=True)
class LittleKiller(Outside):
    """A clue with an arrow is the sum of its diagonal, on which digits may repeat."""

    direction: Annotated[str, one_of(*SLANTED)]

    def holds(self, grid: Grid) -> bool:
        return sum(grid.digits(self.line(grid.geometry))) == self.value

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        yield Linear.balance(self.line(geometry), total=self.value)


class Sandwich(Outside):
    """A plain outside clue is the sum of the digits between the lowest and the highest digit."""

    def holds(self, grid: Grid) -> bool:
        digits = grid.digits(self.line(grid.geometry))
        ends = min(grid.geometry.digits), max(grid.geometry.digits)
        crusts = [at for at, digit in enumerate(digits) if digit in ends]
        return len(crusts) == 2 and sum(digits[crusts[0] + 1 : crusts[1]]) == self.value

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        def step(state: _State, digit: int) -> _State | None:
            crusts, filling = state
            if digit in (geometry.digits[0], geometry.digits[-1]):
                return (crusts + 1, filling) if crusts < 2 else None
            filling += digit if crusts == 1 else 0
            return (crusts, filling) if filling <= self.value else None

        line, done, key = (
            self.line(geometry),
            (2, self.value),
            (Sandwich, self.value, geometry.digits),
        )
        yield Automaton.of(line, geometry, (0, 0), step, lambda s: s == done, key=key)


class XSum(Outside):
    """A circled outside clue is the sum of the first X digits, where X is the first."""

    def holds(self, grid: Grid) -> bool:
        digits = grid.digits(self.line(grid.geometry))
        return digits[0] <= len(digits) and sum(digits[: digits[0]]) == self.value

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        def step(state: _State, digit: int) -> _State | None:
            to_take, owed = state
            if to_take == 0:
                return state if owed == 0 else None
            left = max((digit if to_take < 0 else to_take) - 1, 0)
            return (left, owed - digit) if digit <= owed else None

        line, start, key = self.line(geometry), (-1, self.value), (XSum, self.value)
        yield Automaton.of(line, geometry, start, step, lambda s: s == (0, 0), key=key)


class Skyscraper(Outside):
    """A boxed outside clue counts the digits that are greater than all before them.

    A 0 is no building, and is never counted.
    """

    def holds(self, grid: Grid) -> bool:
        tallest = set(accumulate(grid.digits(self.line(grid.geometry)), max))
        return len(tallest - {0}) == self.value

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        def step(state: _State, digit: int) -> _State:
            tallest, seen = state
            return (digit, seen + 1) if digit > tallest else state

        line, key = self.line(geometry), (Skyscraper, self.value)
        yield Automaton.of(line, geometry, (0, 0), step, lambda s: s[1] == self.value, key=key)


class HiddenSkyscraper(Outside):
    """A clue between bars is the first digit that is no greater than one before it."""

    def holds(self, grid: Grid) -> bool:
        digits = grid.digits(self.line(grid.geometry))
        hidden = [digit for at, digit in enumerate(digits) if at and digit <= max(digits[:at])]
        return hidden[:1] == [self.value]

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        found = geometry.digits.stop

        def step(tallest: int, digit: int) -> int | None:
            if tallest == found or digit > tallest:
                return max(tallest, digit)
            return found if digit == self.value else None

        line, key = self.line(geometry), (HiddenSkyscraper, self.value, found)
        yield Automaton.of(line, geometry, -1, step, lambda s: s == found, key=key)


class NumberedRoom(Outside):
    """A clue in a diamond is the Xth digit of its line, where X is the first."""

    def holds(self, grid: Grid) -> bool:
        digits = grid.digits(self.line(grid.geometry))
        return 1 <= digits[0] <= len(digits) and digits[digits[0] - 1] == self.value

    def lower(self, geometry: Geometry) -> Iterator[Primitive]:
        unread, found = -1, -2

        def step(place: int, digit: int) -> int | None:
            """The state is the place of the wanted cell, counting this one as 1."""
            if place == found:
                return found
            if place == unread:
                place = digit
            if place == 1:
                return found if digit == self.value else None
            return place - 1 if place else None

        line, key = self.line(geometry), (NumberedRoom, self.value)
        yield Automaton.of(line, geometry, unread, step, lambda s: s == found, key=key)
