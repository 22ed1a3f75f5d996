"""A diagnosis: the verdict, the search that fits it, and a second solve of each repair."""

from contextlib import suppress
from dataclasses import dataclass
from time import perf_counter
from typing import Any

from sudoku_cp.analysis.clues import Clue, ClueSolver, assignment, candidate_of, literal_of, without
from sudoku_cp.analysis.diagnose.search import (
    Findings,
    examine_multiple,
    examine_unique,
    examine_unsolvable,
)
from sudoku_cp.engines.stop import Stop, run_aside
from sudoku_cp.errors import EngineError, TimeLimitError, UnsupportedError
from sudoku_cp.formats.entry import Entry
from sudoku_cp.model.puzzle import Puzzle
from sudoku_cp.model.rules.pairs import Negative
from sudoku_cp.solving.api import PuzzleLike, readable
from sudoku_cp.solving.request import Request
from sudoku_cp.solving.result import DECIDED, Result, extend

DEFAULT_TIMEOUT = 10.0
SEARCH_SHARE = 0.9
"""The rest of the time is kept for solving the repairs again."""
NEGATIVE_NOTE = (
    "removing a clue leaves its cells unconstrained; under this puzzle's negative rule, "
    "that is not the same as deleting its mark from the puzzle"
)


@dataclass(frozen=True, kw_only=True)
class Diagnosis(Result):
    """A result with the reasons for its verdict. Fields for other verdicts are None."""

    conflict: tuple[str, ...] | None = None
    """Clues that cannot hold together, none of which can be left out."""
    remove: tuple[str, ...] | None = None
    """The fewest clues whose removal makes it solvable."""
    typos: tuple[str, ...] | None = None
    """Each change of one given's digit that makes it unique, as the corrected given."""
    candidates: tuple[tuple[int, ...], ...] | None = None
    """For each cell in reading order, the digits that it takes in some solution."""
    add: tuple[str, ...] | None = None
    """The fewest givens that make `solution` the only one."""
    redundant: tuple[str, ...] | None = None
    """The clues that could each go alone."""
    optimal: bool | None = None
    """False if time ran out: `conflict`, `remove` and `add` are then valid, if not minimal."""

    FIELDS = (
        *Result.FIELDS,
        "conflict",
        "remove",
        "typos",
        "candidates",
        "add",
        "redundant",
        "optimal",
    )


def diagnose(puzzle: PuzzleLike, *, timeout: float | None = DEFAULT_TIMEOUT) -> Diagnosis:
    """Say why a puzzle has no solution or several, and how to mend it; or what it does not need."""
    return Diagnoser(Request(timeout=timeout))(readable(puzzle), Stop())


@dataclass(frozen=True)
class Diagnoser:
    request: Request

    def failed(self, entry: Entry, cause: str) -> Diagnosis:
        return extend(Diagnosis, self.request.failed(entry, cause))

    def __call__(self, entry: Entry, stop: Stop) -> Diagnosis:
        started, timeout = perf_counter(), self.request.timeout
        overall = Stop(timeout, stop)
        searching = Stop(timeout and SEARCH_SHARE * timeout, overall)
        result = extend(Diagnosis, self.request(entry, stop))
        if result.status not in DECIDED:
            return extend(Diagnosis, result, optimal=False if result.status == "unknown" else None)
        if result.solution_matches and entry.solution != result.solution:
            result = extend(
                Diagnosis, result, solution=entry.solution, other_solution=result.solution
            )
        try:
            fields = run_aside(
                lambda: _examine(entry.require(), result, searching, overall), overall
            )
        except (EngineError, UnsupportedError) as error:
            fields = {
                "status": "error" if isinstance(error, EngineError) else "unsupported",
                "reason": str(error),
            }
        return extend(Diagnosis, result, **fields, seconds=round(perf_counter() - started, 6))


def _examine(puzzle: Puzzle, result: Result, searching: Stop, overall: Stop) -> dict[str, Any]:
    """The fields of the diagnosis."""
    found, optimal = Findings(), False
    clues: dict[int, Clue] = {}
    solution = result.solution.flat if result.solution else ()
    if result.status == "multiple":
        found.add = [
            literal_of(puzzle, c, d) for c, d in enumerate(solution) if not puzzle.givens[c]
        ]
    with suppress(TimeLimitError):
        solver = ClueSolver(puzzle, searching)
        clues = solver.clues
        if result.status == "unsolvable":
            examine_unsolvable(solver, found)
        elif result.status == "multiple":
            examine_multiple(solver, found, solution)
        else:
            examine_unique(solver, found, solution)
        optimal = True

    def chosen(literals: list[int] | None) -> list[Clue] | None:
        return (
            None if literals is None else [c for literal, c in clues.items() if literal in literals]
        )

    lists = {key: chosen(getattr(found, key)) for key in ("conflict", "remove", "redundant")}
    added = None if found.add is None else [candidate_of(puzzle, literal) for literal in found.add]
    _solve_repairs(puzzle, lists["remove"], found.typos or [], added, overall)

    fields: dict[str, Any] = {"optimal": optimal}
    for key, listed in lists.items():
        fields[key] = None if listed is None else tuple(clue.name for clue in listed)
    for key, pairs in (("typos", found.typos), ("add", added)):
        fields[key] = None if pairs is None else tuple(assignment(puzzle, *pair) for pair in pairs)
    if found.candidates:
        fields["candidates"] = tuple(tuple(sorted(digits)) for digits in found.candidates)
    names_a_rule = any(clue.rule for listed in lists.values() for clue in listed or ())
    if names_a_rule and any(isinstance(rule, Negative) for rule in puzzle.rules):
        fields["reason"] = "; ".join(filter(None, (result.reason, NEGATIVE_NOTE)))
    return fields


def _solve_repairs(
    puzzle: Puzzle,
    removed: list[Clue] | None,
    typos: list[tuple[int, int]],
    added: list[tuple[int, int]] | None,
    stop: Stop,
) -> None:
    """Solve each repaired puzzle afresh, and raise if it is not what was promised."""

    def with_digits(changes: dict[int, int]) -> Puzzle:
        return puzzle.with_givens([changes.get(c, given) for c, given in enumerate(puzzle.givens)])

    repairs = [(with_digits(dict([typo])), {"unique"}) for typo in typos]
    repairs += [(with_digits(dict(added)), {"unique"})] if added else []
    repairs += [(without(puzzle, removed), {"unique", "multiple"})] if removed else []
    for repaired, promised in repairs:
        status = Request()(Entry(repaired), stop).status
        if status not in (*promised, "unknown"):
            raise EngineError(f"a repair gave {repaired}, which is {status} when solved again")
