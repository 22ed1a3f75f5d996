"""Many questions about one puzzle, each answered by whichever engine is the quicker at it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, TypeAlias

from sudoku_cp.engines.base import Search
from sudoku_cp.engines.stop import Stop
from sudoku_cp.errors import TimeLimitError, UnsupportedError
from sudoku_cp.model.grid import Digits
from sudoku_cp.model.masks import Domains
from sudoku_cp.model.puzzle import Puzzle
from sudoku_cp.solving.auto import PROPAGATE

if TYPE_CHECKING:
    from sudoku_cp.analysis.clauses import Clauses

FIRST_TURN_SECONDS = 0.05
"""About what it costs to write a puzzle's clauses, so that no easier question pays for them."""

_Way: TypeAlias = Callable[[Domains, Digits | None, Stop], Digits | None]


class Seeker:
    """Looks for solutions of a puzzle within narrower domains.

    `propagate` answers most questions in microseconds, but on a few it is far slower than a SAT
    solver. So the two take ever longer turns, and the last to answer is the first to be asked.
    Which solution is found can therefore depend on the clock; whether there is one cannot.

    Its methods raise TimeLimitError once `stop` has expired.
    """

    def __init__(self, puzzle: Puzzle, stop: Stop) -> None:
        self.puzzle, self.stop = puzzle, stop
        self._limit = Stop()
        self._ways: list[_Way] = [self._by_propagation, self._by_clauses]

    @contextmanager
    def limited_to(self, seconds: float) -> Iterator[None]:
        """Meanwhile, questions have only so long between them."""
        self._limit = Stop(seconds)
        try:
            yield
        finally:
            self._limit = Stop()

    def solution(self, domains: Domains, unlike: Digits | None = None) -> Digits | None:
        """A solution within the domains, other than `unlike`; None if there is none."""
        seconds = FIRST_TURN_SECONDS
        while True:
            for way in list(self._ways):
                turn = Stop(min(seconds, self._limit.seconds_left), self.stop)
                try:
                    return way(domains, unlike, turn)
                except TimeLimitError:
                    self.stop.check()
                    self._limit.check()
                    self._ways.reverse()
                except UnsupportedError:
                    if len(self._ways) == 1:
                        raise
                    self._ways.remove(way)
            seconds *= 2

    def differing(self, domains: Domains, grid: Digits, cells: Iterable[int]) -> Digits | None:
        """A solution within the domains that differs from the grid in one of these cells."""
        trial = list(domains)
        for cell in cells:
            trial[cell] &= ~(1 << grid[cell])
            if found := self.solution(trial):
                return found
            trial[cell] = 1 << grid[cell]
        return None

    def _by_propagation(self, domains: Domains, unlike: Digits | None, turn: Stop) -> Digits | None:
        search = Search(1 if unlike is None else 2, turn)
        with PROPAGATE.prepared(self.puzzle.structure) as engine:
            engine.run(domains, search)
        return next((found for found in search.kept if found != unlike), None)

    def _by_clauses(self, domains: Domains, unlike: Digits | None, turn: Stop) -> Digits | None:
        return self._clauses.solution(domains, unlike, turn)

    @cached_property
    def _clauses(self) -> "Clauses":
        from sudoku_cp.analysis.clauses import Clauses

        return Clauses(self.puzzle, self.stop)
