"""Many classic 9x9 puzzles at once: each stage is one call of the native kernel for them all."""

from collections.abc import Iterator, Sequence
from math import isnan

import numpy as np
from numpy.typing import NDArray

from sudoku_cp.analysis.explain.ladder import Difficulty
from sudoku_cp.analysis.explain.singles import rate_singles
from sudoku_cp.analysis.generate.recipe import Recipe
from sudoku_cp.analysis.generate.symmetry import orbits_of
from sudoku_cp.engines.native.engine import OVER_BUDGET, check_batch, solve_batch
from sudoku_cp.engines.stop import Stop
from sudoku_cp.errors import EngineError
from sudoku_cp.formats.blocks import Bytes
from sudoku_cp.model.geometry import CLASSIC
from sudoku_cp.model.grid import Digits
from sudoku_cp.model.structure import structure_of

BATCH, RATED_BATCH = 500, 32
"""Fewer are made at once if each must be rated, so that several jobs can share a short run."""
RANDOM_PLACEMENTS = 26
"""About where random digits leave so few grids that the kernel's own choice hardly matters."""
BUDGET = 200


def make_batch(
    recipe: Recipe, seed: Sequence[int], stop: Stop
) -> Iterator[tuple[Digits, Digits, Difficulty | None]]:
    """The givens and solution of each puzzle that may hit the target, with its difficulty if that
    is already known."""
    target = recipe.target
    is_rated_singly = target.has_difficulty and not target.is_extreme
    count = RATED_BATCH if is_rated_singly else BATCH
    givens, solutions = _puzzles(count, recipe, np.random.default_rng(seed), stop)
    ratings = np.full(count, np.nan)
    if is_rated_singly:
        ratings = rate_singles(givens, CLASSIC)
    chosen = np.flatnonzero(_takes_guessing(givens, stop)) if target.is_extreme else range(count)
    rows = list(zip(givens.tolist(), solutions.tolist(), ratings.tolist(), strict=True))
    for row, solution, rating in (rows[at] for at in chosen):
        yield tuple(row), tuple(solution), None if isnan(rating) else Difficulty(rating, "easy")


def _puzzles(
    count: int, recipe: Recipe, chance: np.random.Generator, stop: Stop
) -> tuple[Bytes, Bytes]:
    """Givens are taken out an orbit at a time, until each puzzle is minimal or at its floor."""
    grids = _random_grids(count, chance, stop)
    pairs = np.array([(orbit[0], orbit[-1]) for orbit in orbits_of(recipe.symmetry, 9)])
    orders = chance.random((len(pairs), count)).argsort(axis=0)
    floors = chance.choice(recipe.target.floors(81), count)
    givens, rows = grids.copy(), np.arange(count)[:, None]
    for chosen in orders:
        stop.check()
        cells = pairs[chosen]
        givens[rows, cells] = 0
        needed = solve_batch(givens, 2, stop)[1] > 1
        if recipe.target.givens:
            needed |= np.count_nonzero(givens, axis=1) < floors
        givens[rows, cells] = grids[rows, cells] * needed[:, None]
    solutions, counts = solve_batch(givens, 2, stop)
    if not ((counts == 1) & check_batch(givens, solutions)).all():
        raise EngineError("a generated puzzle failed its check")
    return givens, solutions


def _takes_guessing(givens: Bytes, stop: Stop) -> NDArray[np.bool_]:
    """A sieve for the hardest grade: few puzzles pass it, but most extreme ones do."""
    return np.asarray(solve_batch(givens, 2, stop, budget=4)[1] == OVER_BUDGET)


def _random_grids(count: int, chance: np.random.Generator, stop: Stop) -> Bytes:
    """Write random digits in random cells, taking back any that leaves no solution."""
    peers = np.array(structure_of(CLASSIC, ()).peers)
    givens, rows = np.zeros((count, 81), np.uint8), np.arange(count)
    for number, cells in enumerate(chance.random((81, count)).argsort(axis=0)[:RANDOM_PLACEMENTS]):
        weights = chance.random((count, 10)) + 1
        weights[rows[:, None], givens[rows[:, None], peers[cells]]] = 0
        givens[rows, cells] = weights[:, 1:].argmax(axis=1) + 1
        if number >= 4:  # it takes five digits that do not clash to leave no solution
            givens[rows, cells] *= solve_batch(givens, 1, stop, BUDGET)[1] > 0
    return solve_batch(givens, 1, stop)[0]
