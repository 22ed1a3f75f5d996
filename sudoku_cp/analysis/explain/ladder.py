"""The techniques in order of difficulty, the grade that each stands for, and the climb."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Literal, TypeAlias, get_args

from sudoku_cp.analysis.explain import basic
from sudoku_cp.analysis.explain.chains import by_length, digit_chain, mixed_chain
from sudoku_cp.analysis.explain.position import Deduction, Position, Step
from sudoku_cp.analysis.explain.uniqueness import bivalue_grave, unique_loop
from sudoku_cp.analysis.explain.wings import wing
from sudoku_cp.engines.stop import Stop
from sudoku_cp.errors import EngineError
from sudoku_cp.model.grid import Digits
from sudoku_cp.model.puzzle import Puzzle

Grade: TypeAlias = Literal["easy", "medium", "hard", "expert", "extreme"]
GRADES: tuple[Grade, ...] = get_args(Grade)
Technique: TypeAlias = Callable[[Position], Iterator[Deduction]]

ANY_LENGTH = 99

LADDER: dict[Grade, list[Technique]] = {
    "easy": [basic.hidden_single, basic.naked_single, basic.one_rule],
    "medium": [
        basic.locked_candidates,
        partial(basic.naked_subset, count=2, rating=3.0),
        partial(basic.fish, count=2, rating=3.2),
        partial(basic.hidden_subset, count=2, rating=3.4),
        partial(basic.naked_subset, count=3, rating=3.6),
        partial(basic.fish, count=3, rating=3.8),
        partial(basic.hidden_subset, count=3, rating=4.0),
    ],
    "hard": [
        partial(digit_chain, longest=2, nets=False, name="turbot fish", rating=lambda _: 4.1),
        partial(wing, count=2, name="XY-wing", rating=4.2),
        partial(digit_chain, longest=2, nets=True, name="finned fish", rating=lambda _: 4.3),
        partial(wing, count=2, name="XYZ-wing", rating=4.4),
        partial(unique_loop, length=4, rating=4.5),
        partial(unique_loop, length=6, rating=4.6),
        partial(basic.naked_subset, count=4, rating=5.0),
        partial(basic.fish, count=4, rating=5.2),
        partial(basic.hidden_subset, count=4, rating=5.4),
        partial(digit_chain, longest=3, nets=False, name="X-chain", rating=lambda _: 5.4),
        partial(wing, count=3, name="WXYZ-wing", rating=5.5),
        bivalue_grave,
    ],
    "expert": [
        partial(digit_chain, longest=3, nets=True, name="grouped X-chain", rating=lambda _: 5.7),
        partial(digit_chain, longest=4, nets=False, name="X-chain", rating=lambda _: 5.9),
        partial(wing, count=4, name="VWXYZ-wing", rating=6.3),
        partial(wing, count=5, name="UVWXYZ-wing", rating=6.6),
        partial(digit_chain, longest=ANY_LENGTH, nets=False, name="X-chain", rating=by_length(6.6)),
        partial(
            mixed_chain,
            pairs_only=True,
            nets=False,
            name="alternating chain",
            rating=by_length(7.0),
        ),
        partial(
            digit_chain, longest=ANY_LENGTH, nets=True, name="Nishio", rating=by_length(7.5, 2.5)
        ),
        partial(
            mixed_chain, pairs_only=False, nets=False, name="forcing chain", rating=by_length(8.0)
        ),
    ],
    "extreme": [
        partial(
            mixed_chain, pairs_only=False, nets=True, name="forcing net", rating=by_length(8.5, 2.5)
        ),
    ],
}


def climb(
    puzzle: Puzzle, solution: Digits, stop: Stop, ceiling: Grade = "extreme"
) -> Iterator[tuple[Step, Grade]]:
    """The steps that solve a unique puzzle, always by the easiest technique that applies.

    Under a lower ceiling they end where harder ones are needed.
    """
    position = Position(puzzle)
    rungs = [(grade, t) for grade in GRADES[: GRADES.index(ceiling) + 1] for t in LADDER[grade]]
    if ceiling == "extreme":
        rungs.append(("extreme", _LastResort(solution, stop)))
    while 0 in position.digits:
        for grade, technique in rungs:
            stop.check()
            if deduction := next(technique(position), None):
                step = position.step(deduction)
                if any(solution[c] != d for c, d in deduction.placed) or any(
                    solution[c] == d for c, d in deduction.removed
                ):
                    raise EngineError(f"a step contradicts the solution: {step.text}")
                position.apply(deduction.placed, deduction.removed)
                yield step, grade
                break
        else:
            return


def grade_of(puzzle: Puzzle, solution: Digits, stop: Stop, ceiling: Grade) -> Grade | None:
    """The grade of a unique puzzle, or None if it is above the ceiling. No hard step is sought
    that the answer does not need."""
    steps = list(climb(puzzle, solution, stop, min(ceiling, "expert", key=GRADES.index)))
    if sum(len(step.placed) for step, _ in steps) < puzzle.givens.count(0):
        return "extreme" if ceiling == "extreme" else None
    return hardest(grade for _, grade in steps)


def hardest(grades: Iterable[Grade]) -> Grade:
    return max(grades, key=GRADES.index, default=GRADES[0])


class _LastResort:
    """Sets the SAT solver up only when a position first needs it."""

    def __init__(self, solution: Digits, stop: Stop) -> None:
        self._solution, self._stop = solution, stop
        self._find: Callable[[], Iterator[Deduction]] | None = None

    def __call__(self, position: Position) -> Iterator[Deduction]:
        from sudoku_cp.analysis.explain.cores import CoreFinder

        self._find = self._find or CoreFinder(position, self._solution, self._stop).find
        return self._find()
