"""A request for puzzles, cut into jobs that depend on the seed alone."""

import itertools
import secrets
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from sudoku_cp.analysis.explain.ladder import GRADES, Grade, grade_of
from sudoku_cp.engines.registry import is_installed
from sudoku_cp.engines.stop import Stop, run_aside
from sudoku_cp.errors import (
    EngineError,
    InputError,
    ShortfallError,
    SudokuError,
    TimeLimitError,
    UnsupportedError,
)
from sudoku_cp.formats.entry import Entry
from sudoku_cp.model.geometry import Box
from sudoku_cp.model.grid import Digits, Grid
from sudoku_cp.model.puzzle import Puzzle
from sudoku_cp.model.rules.base import Rule
from sudoku_cp.solving.auto import is_for_native
from sudoku_cp.solving.request import Request, check_positive, check_timeout
from sudoku_cp.solving.result import Result
from sudoku_cp.solving.streams import in_order

Symmetry: TypeAlias = Literal["none", "rotational", "mirror", "diagonal"]
Made: TypeAlias = tuple[Digits, Digits]
"""Givens and their solution."""

DEFAULT_TIMEOUT = 60.0
BATCH, GRADED_BATCH = 500, 32
MOST_REPEATS = 500
"""After so many repeats in a row, any puzzles that remain are too rare to wait for."""

_PARTNERS: dict[str, Callable[[int, int, int], tuple[int, int]]] = {
    "none": lambda row, column, last: (row, column),
    "rotational": lambda row, column, last: (last - row, last - column),
    "mirror": lambda row, column, last: (row, last - column),
    "diagonal": lambda row, column, last: (column, row),
}


def generate(
    count: int = 1,
    *,
    seed: int | None = None,
    size: int | None = None,
    box: Box | None = None,
    rules: Iterable[Rule] = (),
    symmetry: Symmetry = "none",
    grade: Grade | None = None,
    timeout: float | None = DEFAULT_TIMEOUT,
    jobs: int = 1,
) -> Iterator[Puzzle]:
    """Stream different puzzles, each unique, and minimal unless symmetry or grade needs more.

    If the next takes longer than `timeout`, or no more are found, SudokuError is raised.
    """
    order = Order(
        Puzzle(size=size, box=box, rules=rules), seed_or_random(seed), symmetry, grade, timeout
    )
    return (result.puzzle for result in order.results(count, jobs) if result.puzzle)


def seed_or_random(seed: int | None) -> int:
    return secrets.randbelow(10**9) if seed is None else seed


@dataclass(frozen=True)
class Order:
    frame: Puzzle
    """The rules and limits, with no givens."""
    seed: int
    symmetry: Symmetry = "none"
    grade: Grade | None = None
    timeout: float | None = DEFAULT_TIMEOUT

    def __post_init__(self) -> None:
        check_timeout(self.timeout)
        if not self.frame.geometry.is_usual or self.frame.geometry.variables:
            raise UnsupportedError(
                "unsupported: generate needs an N x N grid with houses, the digits 1 to N and no "
                "named variables"
            )
        if not isinstance(self.seed, int):
            raise InputError(f"seed must be a whole number, not {self.seed!r:.40}")
        for name, value, choices in (
            ("symmetry", self.symmetry, _PARTNERS),
            ("grade", self.grade or "easy", GRADES),
        ):
            if value not in choices:
                raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r:.40}")

    @property
    def _is_native(self) -> bool:
        return is_for_native(self.frame) and not self.frame.candidates

    @property
    def _engine(self) -> str:
        """What is asked first whether a given can go."""
        if self._is_native:
            return "native"
        return "propagate" if is_installed("propagate") else "sat"

    def results(self, count: int, jobs: int) -> Iterator[Result]:
        """So many different puzzles, or ShortfallError after those that could be made."""
        check_positive("count", count)
        check_positive("jobs", jobs)
        return self._counted(count, jobs)

    def _counted(self, count: int, jobs: int) -> Iterator[Result]:
        made = 0
        try:
            for givens, solution in self._without_repeats(self._endless(jobs)):
                yield self._result(givens, solution)
                made += 1
                if made == count:
                    return
        except TimeLimitError:
            cause = f"the next was not found within {self.timeout:g} s; allow more with --timeout"
        except ShortfallError as error:
            cause = str(error)
        raise ShortfallError(f"made {made} of {count} puzzles: {cause}")

    def _endless(self, jobs: int) -> Iterator[Made]:
        """What the jobs make, in an order that the seed alone decides."""
        for _, made in in_order(self.make, self.failed, itertools.count(), jobs):
            if isinstance(made, SudokuError):
                raise made
            yield from made

    def _without_repeats(self, drawn: Iterable[Made]) -> Iterator[Made]:
        """Raises ShortfallError when no new puzzle is to be had."""
        seen: set[int] = set()  # a clash of hashes would only pass over a good puzzle
        repeats, patience = 0, Stop(self.timeout)
        for givens, solution in drawn:
            if hash(givens) not in seen:
                seen.add(hash(givens))
                yield givens, solution
                repeats, patience = 0, Stop(self.timeout)
            elif givens == self.frame.givens:
                raise ShortfallError("there are no more, since the rules need no givens")
            else:
                repeats += 1
                if repeats == MOST_REPEATS or patience.expired():
                    raise ShortfallError(f"no more were found in {repeats} further tries")

    def _result(self, givens: Digits, solution: Digits) -> Result:
        geometry = self.frame.geometry
        return Result(
            status="unique",
            puzzle=self.frame.with_givens(Grid(givens, geometry)),
            solution=Grid(solution, geometry),
            engine=self._engine,
        )

    def failed(self, number: int, cause: str) -> SudokuError:
        return EngineError(cause)

    def make(self, number: int, stop: Stop) -> list[Made] | SudokuError:
        """One job: a batch, or one puzzle."""
        stop = Stop(self.timeout, stop)
        try:
            return run_aside(lambda: self._make(number, stop), stop)
        except SudokuError as error:
            return error

    def _make(self, number: int, stop: Stop) -> list[Made]:
        attempt = 0
        while True:
            attempt += 1
            drawn = self._draw([abs(self.seed), self.seed < 0, number, attempt], stop)
            if self.grade is None:
                return drawn
            for givens, solution in drawn:
                if (
                    grade_of(self.frame.with_givens(givens), solution, stop, self.grade)
                    == self.grade
                ):
                    return [(givens, solution)]

    def _draw(self, seed: list[int], stop: Stop) -> list[Made]:
        size = self.frame.size
        partners = (
            _PARTNERS[self.symmetry](*divmod(cell, size), size - 1) for cell in range(size * size)
        )
        orbits = sorted(
            {tuple(sorted({cell, r * size + c})) for cell, (r, c) in enumerate(partners)}
        )
        if self._is_native:
            from sudoku_cp.analysis.generate.batch import make_batch, takes_guessing

            count = BATCH if self.grade in (None, "extreme") else GRADED_BATCH
            arrays = make_batch(count, orbits, seed, stop)
            if self.grade == "extreme":
                sieve = takes_guessing(arrays[0], stop)
                arrays = arrays[0][sieve], arrays[1][sieve]
            return list(zip(*(map(tuple, array.tolist()) for array in arrays), strict=True))
        from sudoku_cp.analysis.generate.single import make_one

        givens, solution = make_one(self.frame, orbits, self.grade, seed, stop)
        again = Request()(Entry(self.frame.with_givens(givens)), stop)
        stop.check()
        if again.status != "unique":
            raise EngineError(f"a generated puzzle is {again.status} when solved again")
        return [(givens, solution)]
