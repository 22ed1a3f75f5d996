"""One puzzle of any size, with any rules, on a SAT solver."""

import random
from collections.abc import Sequence

from sudoku_cp.analysis.clues import ClueSolver
from sudoku_cp.analysis.explain.ladder import Grade, grade_of
from sudoku_cp.engines.stop import Stop
from sudoku_cp.errors import InputError
from sudoku_cp.model.grid import Digits
from sudoku_cp.model.puzzle import Puzzle

PLACEMENT_CONFLICTS = 300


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
    rules = list(solver.clues)
    grid = _random_grid(solver, rules, chance)
    rival = [*rules, solver.differing_from(grid)]
    givens = list(grid)
    for orbit in chance.sample(list(orbits), len(orbits)):
        trial = [0 if cell in orbit else digit for cell, digit in enumerate(givens)]
        if (
            ceiling
            and ceiling != "extreme"
            and not grade_of(frame.with_givens(trial), grid, stop, ceiling)
        ):
            continue
        if not solver.holds([*rival, *(solver.literal(c, d) for c, d in enumerate(trial) if d)]):
            givens = trial
    return tuple(givens), grid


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
