"""One question put to a first choice of engine and, if the puzzle resists, to a rival as well."""

from collections.abc import Callable
from functools import partial
from time import monotonic
from typing import TYPE_CHECKING

from sudoku_cp.engines.base import Search
from sudoku_cp.engines.registry import Configuration, is_installed
from sudoku_cp.engines.stop import Stop
from sudoku_cp.model.grid import Grid
from sudoku_cp.solving.result import CountResult
from sudoku_cp.solving.verdict import Question, answer, search_for

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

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
        self._searches = {
            first: self._search(first, _Checkpoint(stop, self._call_rival_if_due)),
            rival: self._search(rival, Stop(parent=stop)),
        }
        self._claims: list[Configuration] = []
        """The engines that have won, or come just too late; the first is the winner."""
        self._started = monotonic()
        self._thread: ThreadPoolExecutor | None = None
        self._rival_result: Future[CountResult] | None = None

    def run(self) -> CountResult:
        try:
            results = {self._first: self._compete(self._first)}
            if self._rival_result:
                results[self._rival] = self._rival_result.result()
            elif results[self._first].status == "unsupported":
                results[self._rival] = self._compete(self._rival)
        finally:
            if self._thread:
                self._searches[self._rival].stop.cancel()
                self._thread.shutdown()
        if self._claims:
            return results[self._claims[0]]
        return max(results.values(), key=_progress)

    def _search(self, engine: Configuration, stop: Stop) -> Search:
        listener = partial(self._tell, engine) if self._question.listener else None
        return search_for(self._question._replace(listener=listener), stop)

    def _compete(self, engine: Configuration) -> CountResult:
        result = answer(engine, self._question.puzzle, self._searches[engine])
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
        if self._claims[0] != engine:
            return False
        loser = self._rival if engine == self._first else self._first
        self._searches[loser].stop.cancel()
        return True

    def _call_rival_if_due(self) -> None:
        found = self._searches[self._first].count
        due = self._started + HEAD_START_SECONDS + found * SECONDS_PER_SOLUTION
        if self._thread or self._claims or monotonic() < due:
            return
        from concurrent.futures import ThreadPoolExecutor

        self._thread = ThreadPoolExecutor(1)
        # Imported while the first choice waits: it would crawl beside CaDiCaL, which holds the GIL.
        if is_installed(self._rival.name):
            self._rival_result = self._thread.submit(self._compete, self._rival)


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
