"""One question put to a first choice of engine and, if the puzzle resists, to a rival as well."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import inf
from time import perf_counter
from typing import TYPE_CHECKING

from sudoku_cp.engines.base import Search
from sudoku_cp.engines.registry import Configuration, is_installed
from sudoku_cp.engines.stop import Stop
from sudoku_cp.model.grid import Grid
from sudoku_cp.solving.result import CountResult
from sudoku_cp.solving.verdict import Question, answer, search_for

if TYPE_CHECKING:
    from concurrent.futures import Future

HEAD_START_SECONDS = 2.0
"""How long the first choice has a puzzle to itself."""
SECONDS_PER_SOLUTION = 0.002
"""What each solution adds to that: a rival would only slow down a count that runs this fast."""


class Race:
    """The first choice runs on undisturbed; the rival joins it in a thread.

    An engine wins by reaching an answer, or by being first to give the listener a solution, which
    must not hear one twice. An engine that gives up merely drops out.
    """

    def __init__(
        self, first: Configuration, rival: Configuration, question: Question, stop: Stop
    ) -> None:
        self._first, self._rival, self._question = first, rival, question
        self._first_stop = _Checkpoint(stop, self._call_rival_if_due)
        self._rival_stop = Stop(parent=stop)
        self._first_search = self._search(first, self._first_stop)
        self._claims: list[Configuration] = []
        """The winner, then perhaps an engine that came just too late."""
        self._started = perf_counter()
        self._due = inf
        self._rival_result: Future[CountResult] | None = None

    def run(self, head_starts: int = 1) -> CountResult:
        self._due = self._started + head_starts * HEAD_START_SECONDS
        try:
            first = self._compete(self._first, self._first_search)
            if self._rival_result:
                rival = self._rival_result.result()
            elif first.status == "unsupported":
                rival = self._run_rival()
            else:
                return first
        finally:
            self._rival_stop.cancel()
        if self._claims:
            best = first if self._claims[0] is self._first else rival
        else:
            best = max(first, rival, key=_progress)
        return replace(best, seconds=round(perf_counter() - self._started, 6))

    def _search(self, engine: Configuration, stop: Stop) -> Search:
        puzzle, limit, listener = self._question
        return search_for(Question(puzzle, limit, listener and partial(self._tell, engine)), stop)

    def _run_rival(self) -> CountResult:
        return self._compete(self._rival, self._search(self._rival, self._rival_stop))

    def _compete(self, engine: Configuration, search: Search) -> CountResult:
        result = answer(engine, self._question.puzzle, search)
        if result.status not in ("unknown", "unsupported"):
            self._claim(engine)
        return result

    def _tell(self, engine: Configuration, grid: Grid) -> None:
        if self._question.listener and self._claim(engine):
            self._question.listener(grid)

    def _claim(self, engine: Configuration) -> bool:
        """Stop the other engine, unless that has won already. Says whether this one has."""
        if not self._claims:
            self._claims.append(engine)
        if self._claims[0] is not engine:
            return False
        (self._rival_stop if engine is self._first else self._first_stop).cancel()
        return True

    def _call_rival_if_due(self) -> None:
        earned = self._first_search.count * SECONDS_PER_SOLUTION
        if self._claims or perf_counter() < self._due + earned:
            return
        from concurrent.futures import ThreadPoolExecutor

        self._due = inf
        # Imported while the first choice waits: it would crawl beside CaDiCaL, which holds the GIL.
        if is_installed(self._rival.name):
            thread = ThreadPoolExecutor(1)
            self._rival_result = thread.submit(self._run_rival)
            thread.shutdown(wait=False)


class _Checkpoint(Stop):
    """A stop that calls an action whenever a search looks at it and may go on."""

    def __init__(self, parent: Stop, action: Callable[[], None]) -> None:
        super().__init__(parent=parent)
        self._action = action

    def expired(self) -> bool:
        if super().expired():
            return True
        self._action()
        return False


def _progress(result: CountResult) -> tuple[bool, int]:
    """Ranks the results of engines that did not finish."""
    return result.status != "unsupported", result.count or 0
