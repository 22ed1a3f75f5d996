"""One puzzle of any size, with any rules.

A SAT solver draws the grid. Whether givens can go has one answer, whichever engine gives it.
"""

import random
from collections.abc import Sequence
from contextlib import suppress

from sudoku_cp.analysis.clues import ClueSolver
from sudoku_cp.analysis.explain.ladder import Grade, grade_of
from sudoku_cp.engines.base import Search
from sudoku_cp.engines.stop import Stop
from sudoku_cp.errors import InputError, TimeLimitError, UnsupportedError
from sudoku_cp.model.grid import Digits
from sudoku_cp.model.puzzle import Puzzle
from sudoku_cp.solving.auto import PROPAGATE

PLACEMENT_CONFLICTS = 300
PROPAGATION_SECONDS = 0.02
"""A question that takes `propagate` longer is a hard one."""


def make_one(
    frame: Puzzle,
    orbits: Sequence[Sequence[int]],
    ceiling: Grade | None,
    seed: Sequence[int],
    stop: Stop,
) -> tuple[Digits, Digits]:
    """Givens for an empty frame, and their solution. None can go and leave the puzzle unique
    and no harder than `ceiling`."""
    chance = random.Random(repr(list(seed)))
    solver = ClueSolver(frame, stop, steady=True)  # steady, so that the seed alone decides
    grid = _random_grid(solver, list(solver.clues), chance)
    rivals = _Rivals(solver, grid)
    givens = list(grid)
    for orbit in chance.sample(list(orbits), len(orbits)):
        trial = givens.copy()
        for cell in orbit:
            trial[cell] = 0
        if (
            ceiling
            and ceiling != "extreme"
            and not grade_of(frame.with_givens(trial), grid, stop, ceiling)
        ):
            continue
        if not rivals.exist(trial, orbit):
            givens = trial
    return tuple(givens), grid


class _Rivals:
    """Looks for a second solution: on `propagate` while the questions are easy, and from the first
    hard one on the SAT solver, which keeps what it learns."""

    def __init__(self, solver: ClueSolver, grid: Digits) -> None:
        self._solver, self._grid = solver, grid
        self._limits = solver.puzzle.domains
        self._differing = [*solver.clues, solver.differing_from(grid)]
        self._is_easy = True

    def exist(self, givens: Sequence[int], blanked: Sequence[int]) -> bool:
        """Whether these givens, unique until those cells were blanked, have another solution."""
        if self._is_easy:
            with suppress(TimeLimitError, UnsupportedError):
                return self._propagate(givens, blanked)
            self._is_easy = False
        literals = (self._solver.literal(cell, d) for cell, d in enumerate(givens) if d)
        return self._solver.holds([*self._differing, *literals])

    def _propagate(self, givens: Sequence[int], blanked: Sequence[int]) -> bool:
        """A rival must differ in a blanked cell, so each in turn is denied its digit."""
        domains = [1 << d if d else limit for d, limit in zip(givens, self._limits, strict=True)]
        with PROPAGATE.prepared(self._solver.puzzle.structure) as engine:
            search = Search(1, Stop(PROPAGATION_SECONDS, self._solver.stop))
            for cell in blanked:
                domains[cell] &= ~(1 << self._grid[cell])
                engine.run(domains, search)
                if search.count:
                    return True
                domains[cell] = 1 << self._grid[cell]
        return False


def _random_grid(solver: ClueSolver, rules: list[int], chance: random.Random) -> Digits:
    """Write random digits in random cells, keeping each that is soon seen to leave a solution."""
    if not solver.holds(rules):
        raise InputError("no grid obeys these rules; `sudoku-cp diagnose` says why")
    grid, placed = solver.grid(), list(rules)
    size = solver.puzzle.size
    for cell in chance.sample(range(size * size), min(size * size, 100 + 2 * size)):
        for digit in chance.sample(range(1, size + 1), 3):
            if solver.attempt([*placed, solver.literal(cell, digit)], PLACEMENT_CONFLICTS):
                grid = solver.grid()
                placed.append(solver.literal(cell, digit))
                break
    return grid
