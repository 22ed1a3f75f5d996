"""The techniques in order of difficulty, the grade that each stands for, and the climb.

Ratings are those of Sukaku Explainer.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from math import inf
from typing import Literal, NamedTuple, TypeAlias, get_args

from sudoku_cp.analysis.explain import basic
from sudoku_cp.analysis.explain.chains import digit_chain, mixed_chain
from sudoku_cp.analysis.explain.position import Deduction, Position
from sudoku_cp.analysis.explain.uniqueness import bivalue_grave, unique_loop
from sudoku_cp.analysis.explain.wings import wing
from sudoku_cp.engines.stop import Stop
from sudoku_cp.errors import EngineError
from sudoku_cp.model.grid import Digits
from sudoku_cp.model.puzzle import Puzzle

Grade: TypeAlias = Literal["easy", "medium", "hard", "expert", "extreme"]
GRADES: tuple[Grade, ...] = get_args(Grade)
Technique: TypeAlias = Callable[[Position], Iterator[Deduction]]


class Rung(NamedTuple):
    grade: Grade
    rating: float
    """Of the easiest deduction that the technique makes."""
    technique: Technique


class Difficulty(NamedTuple):
    rating: float
    grade: Grade


HIDDEN_SINGLE, NAKED_SINGLE, CONTRADICTION = 1.2, 2.3, 9.0

LADDER = [
    Rung("easy", HIDDEN_SINGLE, basic.hidden_single),
    Rung("easy", NAKED_SINGLE, basic.naked_single),
    Rung("easy", 2.4, basic.one_rule),
    Rung("medium", 2.6, basic.locked_candidates),
    Rung("medium", 3.0, partial(basic.naked_subset, count=2)),
    Rung("medium", 3.2, partial(basic.fish, count=2)),
    Rung("medium", 3.4, partial(basic.hidden_subset, count=2)),
    Rung("medium", 3.6, partial(basic.naked_subset, count=3)),
    Rung("medium", 3.8, partial(basic.fish, count=3)),
    Rung("medium", 4.0, partial(basic.hidden_subset, count=3)),
    Rung("hard", 4.1, partial(digit_chain, name="turbot fish", longest=2)),
    Rung("hard", 4.2, partial(wing, name="XY-wing", count=2, pairs_only=True)),
    Rung("hard", 4.3, partial(digit_chain, name="finned fish", longest=2, nets=True)),
    Rung("hard", 4.4, partial(wing, name="XYZ-wing", count=2)),
    Rung("hard", 4.5, partial(unique_loop, length=4)),
    Rung("hard", 4.6, partial(unique_loop, length=6)),
    Rung("hard", 5.0, partial(basic.naked_subset, count=4)),
    Rung("hard", 5.2, partial(basic.fish, count=4)),
    Rung("hard", 5.4, partial(basic.hidden_subset, count=4)),
    Rung("hard", 5.4, partial(digit_chain, name="X-chain", longest=3)),
    Rung("hard", 5.5, partial(wing, name="WXYZ-wing", count=3)),
    Rung("hard", 5.6, bivalue_grave),
    Rung("expert", 5.7, partial(digit_chain, name="grouped X-chain", longest=3, nets=True)),
    Rung("expert", 5.9, partial(digit_chain, name="X-chain", longest=4)),
    Rung("expert", 6.3, partial(wing, name="VWXYZ-wing", count=4)),
    Rung("expert", 6.6, partial(wing, name="UVWXYZ-wing", count=5)),
    Rung("expert", 6.6, partial(digit_chain, name="X-chain")),
    Rung("expert", 7.0, partial(mixed_chain, name="alternating chain", pairs_only=True)),
    Rung("expert", 7.5, partial(digit_chain, name="Nishio", nets=True)),
    Rung("expert", 8.0, partial(mixed_chain, name="forcing chain")),
    Rung("extreme", 8.5, partial(mixed_chain, name="forcing net", nets=True)),
]


def climb(
    position: Position,
    solution: Digits,
    stop: Stop,
    ceiling: Grade = "extreme",
    highest: float = inf,
) -> Iterator[tuple[Deduction, Difficulty]]:
    """Solve a unique puzzle, always by the easiest technique that applies.

    The climb ends early where it needs a grade above `ceiling` or a rating above `highest`.
    """
    last_resort = Rung("extreme", CONTRADICTION, _LastResort(solution, stop))
    grades = GRADES[: GRADES.index(ceiling) + 1]
    rungs = [r for r in (*LADDER, last_resort) if r.grade in grades and r.rating <= highest]
    while 0 in position.digits:
        for rung in rungs:
            stop.check()
            if deduction := next(rung.technique(position), None):
                break
        else:
            return
        rating = round(rung.rating + deduction.extra, 1)
        if rating > highest:
            return
        if not _agrees(deduction, solution):
            text = position.step(deduction, rating).text
            raise EngineError(f"a step contradicts the solution: {text}")
        position.apply(deduction.placed, deduction.removed)
        yield deduction, Difficulty(rating, rung.grade)


def _agrees(deduction: Deduction, solution: Digits) -> bool:
    are_right = all(solution[cell] == digit for cell, digit in deduction.placed)
    return are_right and all(solution[cell] != digit for cell, digit in deduction.removed)


def rate(
    puzzle: Puzzle, solution: Digits, stop: Stop, ceiling: Grade = "extreme", highest: float = inf
) -> Difficulty | None:
    """The rating and grade that a unique puzzle's steps give, or None once either is too high."""
    position = Position(puzzle)
    met = {difficulty for _, difficulty in climb(position, solution, stop, ceiling, highest)}
    return None if 0 in position.digits else hardest(met)


def grade_of(puzzle: Puzzle, solution: Digits, stop: Stop, ceiling: Grade) -> Grade | None:
    """The grade of a unique puzzle, or None if it is above the ceiling. No hard step is sought
    that the answer does not need."""
    if found := rate(puzzle, solution, stop, min(ceiling, "expert", key=GRADES.index)):
        return found.grade
    return "extreme" if ceiling == "extreme" else None


def hardest(difficulties: Iterable[Difficulty]) -> Difficulty:
    ratings, grades = zip(Difficulty(0.0, "easy"), *difficulties, strict=True)
    return Difficulty(max(ratings), max(grades, key=GRADES.index))


class _LastResort:
    """Sets the SAT solver up only when a position first needs it."""

    def __init__(self, solution: Digits, stop: Stop) -> None:
        self._solution, self._stop = solution, stop
        self._find: Callable[[], Iterator[Deduction]] | None = None

    def __call__(self, position: Position) -> Iterator[Deduction]:
        from sudoku_cp.analysis.explain.cores import CoreFinder

        self._find = self._find or CoreFinder(position, self._solution, self._stop).find
        return self._find()
