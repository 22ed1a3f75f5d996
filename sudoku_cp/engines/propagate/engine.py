"""The Python side of the solver."""

from array import array
from collections.abc import Callable
from functools import cached_property
from itertools import count
from math import inf
from operator import add
from typing import TYPE_CHECKING

from sudoku_cp.engines.base import Engine, Search, Settings
from sudoku_cp.engines.propagate.program import Program
from sudoku_cp.engines.stop import Stop, run_aside
from sudoku_cp.errors import TimeLimitError
from sudoku_cp.model.grid import Digits
from sudoku_cp.model.implied import known_sums, with_implied_sums
from sudoku_cp.model.masks import Domains, Mask
from sudoku_cp.model.structure import Structure

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

try:
    from sudoku_cp.engines.propagate._solver import Solver
except ImportError as error:
    raise ImportError(
        "its C extension was not built; install gcc or clang, then install sudoku-cp again"
    ) from error

PAUSED, SOLVED, EXHAUSTED = range(3)
NO_LIMIT = 2**63 - 1
BATCH_ROWS = 64
"""So many puzzles of a batch are solved between two looks at the stop."""
PROBE_GUESSES = 150
"""A puzzle that takes no more is solved sooner than its implied sums would be found."""
SHORT_SECONDS = 0.02
"""So long a search runs in the caller's thread. The rest runs aside, where it never waits for
the GIL, which an engine beside it may hold for long."""


class _Loaded:
    """A structure in a solver."""

    def __init__(self, structure: Structure) -> None:
        self.program = Program(structure)
        self.solver = Solver(self.program.masks, structure.visible, self.program.code)

    def start(self, domains: Domains, wants_candidates: bool) -> None:
        self.solver.start(self.program.shifted(domains), wants_candidates)

    def advance(self, solutions: int, stop: Stop) -> bool:
        """Search until there are so many solutions in all. False if there are no more."""
        solver = self.solver
        outcome = solver.advance(SHORT_SECONDS, solutions)
        if outcome == PAUSED:
            stop.check()
            outcome = run_aside(lambda: solver.advance(inf, solutions), stop, solver.interrupt)
        if outcome == PAUSED:
            raise TimeLimitError("the time limit was reached")
        return outcome == SOLVED

    def solution(self) -> tuple[int, ...]:
        values, offsets = self.solver.solution(), self.program.offsets
        return tuple(map(add, values, offsets) if offsets else values)


class Propagate(Engine):
    summary = "Propagation, search and clause learning in C, for any rules and size"

    @staticmethod
    def version() -> str:
        return "C solver"

    def __init__(self, structure: Structure, settings: Settings) -> None:
        super().__init__(structure, settings)
        self._plain = _Loaded(structure)
        self._has_sums = bool(known_sums(structure))

    @cached_property
    def _with_implied(self) -> _Loaded:
        return _Loaded(with_implied_sums(self.structure))

    def _started(self, domains: Domains, limit: int, *, wants_candidates: bool = False) -> _Loaded:
        """The solver that suits a puzzle, at the start of its search."""
        loaded = self._plain
        if self._has_sums:
            loaded.start(domains, wants_candidates)
            if loaded.solver.advance(SHORT_SECONDS, limit, PROBE_GUESSES) == PAUSED:
                loaded = self._with_implied
        loaded.start(domains, wants_candidates)
        return loaded

    def run(self, domains: Domains, search: Search) -> bool:
        search.stop.check()
        limit = min(search.limit, NO_LIMIT)
        loaded = self._started(domains, limit)
        search.built()
        try:
            while True:
                is_heard = search.on_solution is not None or search.count < 2
                if not loaded.advance(search.count + 1 if is_heard else limit, search.stop):
                    return True
                if not is_heard or not search.found(loaded.solution()):
                    return False
                search.stop.check()
        finally:
            search.count, nodes, conflicts = loaded.solver.tally()
            search.statistics.update(
                nodes=nodes,
                conflicts=conflicts,
                variables=len(loaded.program.masks),
                constraints=len(self.structure.parts),
            )

    def candidates(
        self, domains: Domains, stop: Stop, on_solution: Callable[[Digits], object] | None = None
    ) -> list[Mask]:
        """For each cell and named variable, the values that it takes in some solution.

        `on_solution` hears the solutions that show them, even if time then runs out.
        """
        loaded = self._started(domains, NO_LIMIT, wants_candidates=True)
        for solutions in count(1):
            if not loaded.advance(solutions, stop):
                break
            if on_solution:
                on_solution(loaded.solution())
            stop.check()
        if not loaded.solver.tally()[0]:
            return [0] * len(domains)
        offsets = loaded.program.offsets or [0] * len(domains)
        masks = array("Q", loaded.solver.roots())
        return [mask << offset for mask, offset in zip(masks, offsets, strict=False)]

    def solve_batch(
        self, givens: "NDArray[np.uint8]", seconds: float, stop: Stop
    ) -> "tuple[NDArray[np.uint8], NDArray[np.int64]]":
        """First solutions, and counts up to 2, for rows of digits below 64 with 0 for a blank.

        A puzzle that takes more than `seconds` for either solution has the count -1.
        """
        import numpy as np

        masks = np.array([2**64 - 1, *(1 << digit for digit in range(1, 64))], np.uint64)
        solutions, counts = np.zeros(givens.shape, np.uint8), np.empty(len(givens), np.int64)
        for start in range(0, len(givens), BATCH_ROWS):
            stop.check()
            part = slice(start, start + BATCH_ROWS)
            self._plain.solver.solve_block(
                masks[givens[part]], 2, seconds, solutions[part], counts[part]
            )
        return solutions, counts
