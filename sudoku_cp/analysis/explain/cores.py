"""The last resort: a candidate that a few clues and pencilmarks refute, found as a SAT core."""

import re
from collections.abc import Iterator

from sudoku_cp.analysis.clues import ClueSolver, assignment
from sudoku_cp.analysis.explain.position import ANY, Candidate, Deduction, Position, listing
from sudoku_cp.analysis.explain.sets import (
    board_of,
    digits_of,
)
from sudoku_cp.model.grid import Digits
from sudoku_cp.model.masks import mask_of

FIRST_BUDGET = 4
ENOUGH = 40
"""How many refutations to gather before choosing among them; fewer when they are costly."""


class CoreFinder:
    """The solution only says which candidates are worth trying; each step is a proof without it."""

    def __init__(self, position: Position, solution: Digits) -> None:
        self._position, self._solution = position, solution
        self._solver = ClueSolver(position.puzzle, position.stop, steady=True)

    def find(self) -> Iterator[Deduction]:
        """The smallest of the cores that the solver finds most easily."""
        position, solver = self._position, self._solver
        facts = self._facts()
        every = position.among(position.unwritten, -1)
        wrong = [(cell, digit) for cell, digit in every if digit != self._solution[cell]]
        wrong.sort(key=lambda candidate: position.masks[candidate[0]].bit_count())
        found: list[tuple[list[int], Candidate]] = []
        budget = FIRST_BUDGET
        while not found:
            for candidate in wrong[: max(8, 20_000 // budget)]:
                if solver.attempt([*facts, solver.literal(*candidate)], budget) is False:
                    found.append((solver.core(facts), candidate))
                    if len(found) >= (ENOUGH if budget < 1000 else 2):
                        break
            budget *= 4
        found.sort(key=lambda pair: len(pair[0]))
        for core, candidate in found[:4]:
            solver.shrink(core, [solver.literal(*candidate)], min(budget, 2000))
        core, chosen = min(found, key=lambda pair: len(pair[0]))
        cells = {chosen[0], *self._cells(facts, core)}
        near = [c for c in wrong if c[0] in cells and c != chosen]
        also = [
            c
            for c in near
            if solver.attempt([*core, solver.literal(*c)], min(budget, 200)) is False
        ]
        extra = min(len(core), 30) / 30 + 0.1 * budget.bit_length()  # a rough guide
        yield self._deduction(facts, core, sorted([chosen, *also]), cells, extra)

    def _facts(self) -> dict[int, str]:
        """What is known, by its literal: clues, written digits, and candidates struck by steps."""
        position, solver = self._position, self._solver
        puzzle = position.puzzle
        facts = {literal: clue.name for literal, clue in solver.clues.items() if clue.rule}
        every = mask_of(puzzle.geometry.digits)
        written = [1 << digit if digit else every for digit in position.digits]
        for cell, unseen in enumerate(puzzle.structure.narrow(written)):
            if digit := position.digits[cell]:
                facts[solver.literal(cell, digit)] = assignment(puzzle, cell, digit)
            else:
                struck = digits_of(unseen & ~position.masks[cell])
                facts |= {-solver.literal(cell, d): f"{position.names[cell]}≠{d}" for d in struck}
        return facts

    def _cells(self, facts: dict[int, str], core: list[int]) -> set[int]:
        names = (name for literal in core for name in re.findall(r"r[0-9]+c[0-9]+", facts[literal]))
        return {self._position.puzzle.geometry.index(name) for name in names}

    def _deduction(
        self,
        facts: dict[int, str],
        core: list[int],
        removed: list[Candidate],
        cells: set[int],
        extra: float,
    ) -> Deduction:
        grounds = (
            f"Given {listing(facts[literal] for literal in core)}"
            if core
            else "By the general rules alone"
        )
        supposed = listing((assignment(self._position.puzzle, *pair) for pair in removed), "or")
        because = f"{grounds}, a complete search finds no grid with {supposed}"
        clues = self._solver.clues
        rules = [clues[literal].rule for literal in core if literal in clues]
        return Deduction(
            "contradiction",
            because,
            cells,
            removed,
            extra=extra,
            rules=rules,
            reads=(board_of(cells), ANY),
        )
