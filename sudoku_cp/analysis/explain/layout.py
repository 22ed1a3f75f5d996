"""What never changes while a puzzle is solved: its houses, and which cells see which."""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple

from sudoku_cp.analysis.explain.sets import Board, board_of
from sudoku_cp.model.primitives import AllDifferent
from sudoku_cp.model.rules.base import Rule
from sudoku_cp.model.rules.houses import STANDARD_RULES
from sudoku_cp.model.structure import Structure


class House(NamedTuple):
    name: str
    cells: tuple[int, ...]
    board: Board
    rule: Rule | None


class Layout:
    """Puzzles with the same rules share one; `layout_of` gives it."""

    def __init__(self, structure: Structure) -> None:
        self.structure = structure
        self.size = size = structure.geometry.size
        count = size * size
        self.peers = [
            board_of(peer for peer in peers if peer < count) for peers in structure.peers[:count]
        ]
        """For each cell, those that cannot hold the same digit."""
        self.houses = [
            House(primitive.name or f"the {rule}", cells, board_of(cells), rule)
            for primitive, cells, rule in structure.constraints
            if isinstance(primitive, AllDifferent) and len(cells) == size and max(cells) < count
        ]
        """Rows, then columns, then boxes, then any others."""
        self.groups = [
            board_of(cell for cell in group if cell < count) for group in structure.groups
        ]
        """All that hold no digit twice, houses or not."""
        self.rows = self.houses[:size]
        self.columns = self.houses[size : 2 * size]
        self.lines = self.houses[: 2 * size]
        self.regions = self.houses[2 * size :]

    def seeing_all(self, cells: Iterable[int]) -> Board:
        seeing = -1
        for cell in cells:
            seeing &= self.peers[cell]
        return seeing

    @cached_property
    def ruled(self) -> Board:
        """The cells that a rule beyond rows, columns and boxes constrains."""
        return board_of(
            cell
            for _, cells, rule in self.structure.constraints
            if not any(rule is standard for standard in STANDARD_RULES)
            for cell in cells
        )


def cells_under(structure: Structure, rule: Rule) -> list[int]:
    """The cells that a rule constrains, in reading order, whether it names them or not."""
    variables = {at for each in structure.constraints if each.rule == rule for at in each.cells}
    return sorted(at for at in variables if at < len(structure.geometry.cells))


@lru_cache(maxsize=4)
def layout_of(structure: Structure) -> Layout:
    return Layout(structure)
