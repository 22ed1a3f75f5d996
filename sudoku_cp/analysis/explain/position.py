"""A puzzle part-way through, as a solver's pencilmarks, and the steps that change it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from sudoku_cp.errors import UnsupportedError
from sudoku_cp.model.masks import Mask, digits_of
from sudoku_cp.model.primitives import AllDifferent
from sudoku_cp.model.puzzle import Puzzle

Candidate: TypeAlias = tuple[int, int]
"""A cell and a digit."""


class House(NamedTuple):
    name: str
    cells: tuple[int, ...]


class Deduction(NamedTuple):
    """What a technique finds."""

    technique: str
    rating: float
    because: str
    cells: Iterable[int]
    removed: Sequence[Candidate] = ()
    placed: Sequence[Candidate] = ()


@dataclass(frozen=True)
class Step:
    """One deduction, as it is shown."""

    technique: str
    text: str
    placed: tuple[str, ...]
    """As in ("r1c2=5",). A placed digit also leaves the cell's peers; that is not listed."""
    removed: tuple[str, ...]
    cells: tuple[str, ...]
    """The cells that it rests on."""
    rating: float

    def record(self) -> dict[str, Any]:
        return {
            key: list(value) if isinstance(value, tuple) else value
            for key, value in vars(self).items()
        }


def listing(words: Iterable[object], last: str = "and") -> str:
    *most, final = map(str, words)
    return f"{', '.join(most)} {last} {final}" if most else final


class Position:
    def __init__(self, puzzle: Puzzle) -> None:
        if not puzzle.geometry.is_usual or puzzle.geometry.variables:
            raise UnsupportedError(
                "steps need an N x N grid with houses, the digits 1 to N and no named variables"
            )
        self.puzzle, self.size = puzzle, puzzle.size
        self.names = puzzle.geometry.cells
        self.digits = list(puzzle.givens)
        """What is written; 0 in an open cell."""
        narrowed = puzzle.structure.narrow(puzzle.domains)[: len(self.names)]
        self.masks: list[Mask] = [
            0 if given else mask for given, mask in zip(self.digits, narrowed, strict=True)
        ]
        """The candidates of each open cell; none in a written one."""
        self.peers = [
            frozenset(peer for peer in peers if peer < len(self.names))
            for peers in puzzle.structure.peers[: len(self.names)]
        ]
        self.houses = [
            House(primitive.name or f"the {rule}", cells)
            for primitive, cells, rule in puzzle.structure.constraints
            if isinstance(primitive, AllDifferent)
            and len(cells) == self.size
            and max(cells) < len(self.names)
        ]
        """Rows, then columns, then boxes, then any others."""
        self.rows, self.columns = self.houses[: self.size], self.houses[self.size : 2 * self.size]

    def domain(self, variable: int) -> Mask:
        """What a cell, written or not, or a hidden variable may be."""
        if variable >= len(self.names):
            return self.puzzle.structure.masks[variable]
        return self.masks[variable] or 1 << self.digits[variable]

    def open_cells(self, cells: Iterable[int] | None = None) -> list[int]:
        return [
            cell
            for cell in (range(len(self.masks)) if cells is None else cells)
            if self.masks[cell]
        ]

    def places(self, cells: Iterable[int], digit: int) -> list[int]:
        bit = 1 << digit
        return [cell for cell in cells if self.masks[cell] & bit]

    def union(self, cells: Iterable[int]) -> Mask:
        mask = 0
        for cell in cells:
            mask |= self.masks[cell]
        return mask

    def among(self, cells: Iterable[int], mask: Mask) -> list[Candidate]:
        """The candidates of these cells that are in the mask."""
        return [
            (cell, digit) for cell in sorted(cells) for digit in digits_of(self.masks[cell] & mask)
        ]

    def seeing_all(self, cells: Iterable[int]) -> frozenset[int]:
        return frozenset.intersection(*(self.peers[cell] for cell in cells))

    def named(self, cells: Iterable[int], last: str = "and") -> str:
        return listing((self.names[cell] for cell in cells), last)

    def apply(self, placed: Iterable[Candidate], removed: Iterable[Candidate]) -> None:
        for cell, digit in removed:
            self.masks[cell] &= ~(1 << digit)
        for cell, digit in placed:
            self.digits[cell], self.masks[cell] = digit, 0
            for peer in self.peers[cell]:
                self.masks[peer] &= ~(1 << digit)

    def replay(self, step: Step) -> None:
        def parse(texts: Iterable[str]) -> list[Candidate]:
            pairs = (text.split("=") for text in texts)
            return [(self.puzzle.geometry.index(cell), int(digit)) for cell, digit in pairs]

        self.apply(parse(step.placed), parse(step.removed))

    def step(self, deduction: Deduction) -> Step:
        technique, rating, because, cells, removed, placed = deduction
        effects = [f"{self.names[cell]} is {digit}" for cell, digit in placed]
        losers: dict[tuple[int, ...], list[int]] = {}
        for cell in dict.fromkeys(cell for cell, _ in removed):
            losers.setdefault(tuple(d for c, d in removed if c == cell), []).append(cell)
        effects += [
            f"{self.named(group)} cannot be {listing(lost, 'or')}" for lost, group in losers.items()
        ]
        written = (
            tuple(f"{self.names[cell]}={digit}" for cell, digit in pairs)
            for pairs in (placed, removed)
        )
        text = f"{because}, so {'; '.join(effects)}."
        return Step(
            technique,
            text,
            next(written),
            next(written),
            tuple(self.names[c] for c in sorted(set(cells))),
            round(rating, 1),
        )
