"""An explanation: the verdict, then the steps, their rating and their grade."""

from dataclasses import dataclass, replace
from itertools import islice

from sudoku_cp.analysis.explain.ladder import Grade, climb, hardest
from sudoku_cp.analysis.explain.position import Position, Step
from sudoku_cp.analysis.task import Analysis
from sudoku_cp.engines.stop import Stop
from sudoku_cp.formats.entry import Entry
from sudoku_cp.solving.api import PuzzleLike, readable
from sudoku_cp.solving.request import Request
from sudoku_cp.solving.result import VARIABLE_FIELDS, VERDICT_FIELDS, Result, recast


@dataclass(frozen=True, kw_only=True)
class Explanation(Result):
    """A result with the steps that a person would take. Only a unique puzzle has them."""

    rating: float | None = None
    """Of the hardest step, on Sukaku Explainer's scale."""
    grade: Grade | None = None
    steps: tuple[Step, ...] | None = None

    FIELDS = (*VERDICT_FIELDS, "rating", "grade", "steps", *VARIABLE_FIELDS)


def explain(puzzle: PuzzleLike, *, hint: bool = False, timeout: float | None = None) -> Explanation:
    """List the steps that solve a unique puzzle, and rate it. A `hint` is the first step alone."""
    return Explainer(Request(timeout=timeout), hint)(readable(puzzle), Stop())


@dataclass(frozen=True)
class Explainer(Analysis[Explanation]):
    hint: bool = False

    goal = "the last step"

    def bare(self, verdict: Result) -> Explanation:
        return recast(verdict, Explanation)

    def work(self, entry: Entry, result: Explanation, stop: Stop) -> Explanation:
        if result.status != "unique" or result.solution is None:
            return result
        position = Position(entry.require())
        taken = list(islice(climb(position, result.solution.flat, stop), 1 if self.hint else None))
        steps = tuple(position.step(deduction, rating) for deduction, (rating, _) in taken)
        if self.hint:
            return replace(result, steps=steps)
        rating, grade = hardest(difficulty for _, difficulty in taken)
        return replace(result, steps=steps, rating=rating, grade=grade)
