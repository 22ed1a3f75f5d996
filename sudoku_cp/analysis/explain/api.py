"""An explanation: the verdict, then the steps, their rating and their grade."""

from dataclasses import dataclass
from itertools import islice
from time import perf_counter
from typing import Any

from sudoku_cp.analysis.explain.ladder import Grade, climb, hardest
from sudoku_cp.analysis.explain.position import Step
from sudoku_cp.engines.stop import Stop, run_aside
from sudoku_cp.errors import EngineError, TimeLimitError, UnsupportedError
from sudoku_cp.formats.entry import Entry
from sudoku_cp.solving.api import PuzzleLike, readable
from sudoku_cp.solving.request import Request
from sudoku_cp.solving.result import Result, extend


@dataclass(frozen=True, kw_only=True)
class Explanation(Result):
    """A result with the steps that a person would take. Only a unique puzzle has them."""

    rating: float | None = None
    """Of the hardest step, on Sukaku Explainer's scale."""
    grade: Grade | None = None
    steps: tuple[Step, ...] | None = None

    FIELDS = (*Result.FIELDS, "rating", "grade", "steps")


def explain(puzzle: PuzzleLike, *, hint: bool = False, timeout: float | None = None) -> Explanation:
    """List the steps that solve a unique puzzle, and rate it. A `hint` is the first step alone."""
    return Explainer(Request(timeout=timeout), hint)(readable(puzzle), Stop())


@dataclass(frozen=True)
class Explainer:
    request: Request
    hint: bool = False

    def failed(self, entry: Entry, cause: str) -> Explanation:
        return extend(Explanation, self.request.failed(entry, cause))

    def __call__(self, entry: Entry, stop: Stop) -> Explanation:
        started, stop = perf_counter(), Stop(self.request.timeout, stop)
        result = self.request(entry, stop)
        if result.status != "unique" or result.solution is None:
            return extend(Explanation, result)
        steps = islice(climb(entry.require(), result.solution.flat, stop), 1 if self.hint else None)
        fields: dict[str, Any]
        try:
            taken = run_aside(lambda: list(steps), stop)
            fields = {"steps": tuple(step for step, _ in taken)}
            if not self.hint:
                fields["rating"] = max((step.rating for step, _ in taken), default=0.0)
                fields["grade"] = hardest(grade for _, grade in taken)
        except TimeLimitError:
            fields = {
                "status": "unknown",
                "reason": "it is unique, but the time limit came before the last step",
            }
        except (EngineError, UnsupportedError) as error:
            fields = {
                "status": "error" if isinstance(error, EngineError) else "unsupported",
                "reason": str(error),
            }
        return extend(Explanation, result, **fields, seconds=round(perf_counter() - started, 6))
