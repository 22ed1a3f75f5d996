"""A diagnosis: the verdict, the search that fits it, and a second solve of each repair."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

from sudoku_cp.analysis.clues import Clue, ClueSolver, assignment, open_variables
from sudoku_cp.analysis.diagnose.repairs import confirm_givens, confirm_removal
from sudoku_cp.analysis.diagnose.search import (
    Findings,
    examine_multiple,
    examine_unique,
    examine_unsolvable,
)
from sudoku_cp.analysis.diagnose.survey import Candidates, true_candidates
from sudoku_cp.analysis.task import Analysis
from sudoku_cp.engines.stop import Stop
from sudoku_cp.errors import TimeLimitError
from sudoku_cp.formats.entry import Entry
from sudoku_cp.model.grid import Digits, Grid
from sudoku_cp.model.puzzle import Puzzle
from sudoku_cp.model.rules.pairs import Negative
from sudoku_cp.solving.api import PuzzleLike, readable
from sudoku_cp.solving.request import Request
from sudoku_cp.solving.result import VARIABLE_FIELDS, VERDICT_FIELDS, Result, Status, recast

DEFAULT_TIMEOUT = 10.0
RESERVED_SHARE = 0.1
"""So much of the time is kept for solving the repairs again, and then for the completions."""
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
    candidates: Candidates | None = None
    """For each cell in reading order, the digits that it takes in some solution."""
    add: tuple[str, ...] | None = None
    """The fewest givens that make `solution` the only one."""
    redundant: tuple[str, ...] | None = None
    """The clues that could each go alone."""
    optimal: bool | None = None
    """False if time ran out: `conflict`, `remove` and `add` are then valid, if not minimal."""
    completions: tuple[str, ...] | None = None
    """Each single given that would make it unique, whichever solution it leads to."""

    FIELDS = (
        *VERDICT_FIELDS,
        "conflict",
        "remove",
        "typos",
        "candidates",
        "add",
        "redundant",
        "optimal",
        "completions",
        *VARIABLE_FIELDS,
    )


def diagnose(
    puzzle: PuzzleLike, *, timeout: float | None = DEFAULT_TIMEOUT, candidates: bool = False
) -> Diagnosis:
    """Say why a puzzle has no solution or several, and how to mend it; or what it does not need.

    With `candidates`, find only the digits that each cell takes in some solution.

    >>> diagnose("12.. .... .... ....", candidates=True).candidates[:4]
    ((1,), (2,), (3, 4), (3, 4))
    """
    return Diagnoser(Request(timeout=timeout), candidates)(readable(puzzle), Stop())


@dataclass(frozen=True)
class Diagnoser(Analysis[Diagnosis]):
    only_candidates: bool = False

    goal = "the diagnosis"

    def bare(self, verdict: Result) -> Diagnosis:
        optimal = False if verdict.status == "unknown" else None
        return replace(recast(verdict, Diagnosis), optimal=optimal)

    def work(self, entry: Entry, result: Diagnosis, stop: Stop) -> Diagnosis:
        puzzle = entry.require()
        if self.only_candidates:
            return replace(result, candidates=_candidates(puzzle, result, stop), optimal=True)
        if result.solution_matches and entry.solution and result.solution:
            result = _preferring(entry.solution, result, stop)
        solution = result.solution.values if result.solution else ()
        searching = stop.sooner(RESERVED_SHARE * (self.request.timeout or 0))
        found, solver = _search(puzzle, result.status, solution, searching)
        result = replace(result, optimal=found.optimal)
        if result.status == "multiple":
            result = _with_additions(result, puzzle, solution, found, solver, stop)
            return _with_completions(result, found, solver, stop) if solver else result
        return _with_clues(result, found, solver, stop) if solver else result


def _candidates(puzzle: Puzzle, verdict: Result, stop: Stop) -> Candidates:
    if verdict.solution is None:
        return ((),) * len(puzzle.givens)
    if verdict.status == "unique":
        return tuple((digit,) for digit in verdict.solution.flat)
    return true_candidates(puzzle, stop)


def _preferring(stated: Grid, result: Diagnosis, stop: Stop) -> Diagnosis:
    """The result with a valid stated solution as the one that `add` aims at."""
    if result.solution is None or result.puzzle is None or result.solution.flat == stated.flat:
        return result
    whole: Grid | None = stated
    if stated.geometry.variables:
        whole = Request()(Entry(result.puzzle.with_givens(stated)), stop).solution
    return replace(result, solution=whole, other_solution=result.solution) if whole else result


def _search(
    puzzle: Puzzle, status: Status, solution: Digits, stop: Stop
) -> tuple[Findings, ClueSolver | None]:
    """What the search that fits the verdict finds in time, and its solver if that was built."""
    found, solver = Findings(), None
    with suppress(TimeLimitError):
        solver = ClueSolver(puzzle, stop)
        if status == "unsolvable":
            examine_unsolvable(solver, found)
        elif status == "multiple":
            examine_multiple(solver, found, solution)
        else:
            examine_unique(solver, found, solution)
        found.optimal = True
    return found, solver


def _with_additions(
    result: Diagnosis,
    puzzle: Puzzle,
    solution: Digits,
    found: Findings,
    solver: ClueSolver | None,
    stop: Stop,
) -> Diagnosis:
    """Fill in `add` and `candidates`. Where the search never began, every blank is added."""
    added = [(cell, solution[cell]) for cell in open_variables(puzzle)]
    if solver and found.add is not None:
        needed = set(found.add)
        added = [given for given in added if solver.literal(*given) in needed]
    confirm_givens(puzzle, added, stop)
    return replace(result, add=_as_givens(puzzle, added), candidates=found.candidates)


def _with_completions(
    result: Diagnosis, found: Findings, solver: ClueSolver, stop: Stop
) -> Diagnosis:
    """These are sought last, in all the time that is left, so that they cost no other finding."""
    if found.survey is None:
        return result
    found.survey.seeker.stop = stop
    try:
        completions = found.survey.completions()
    except TimeLimitError:
        return result
    for given in completions:
        confirm_givens(solver.puzzle, [given], stop)
    return replace(result, completions=_as_givens(solver.puzzle, completions))


def _with_clues(result: Diagnosis, found: Findings, solver: ClueSolver, stop: Stop) -> Diagnosis:
    """Fill in the findings on an unsolvable or a unique puzzle."""
    puzzle = solver.puzzle

    def clues(literals: list[int] | None) -> list[Clue]:
        return [clue for literal, clue in solver.clues.items() if literal in (literals or ())]

    def names(literals: list[int] | None) -> tuple[str, ...] | None:
        return None if literals is None else tuple(clue.name for clue in clues(literals))

    for typo in found.typos or ():
        confirm_givens(puzzle, [typo], stop)
    if found.remove:
        confirm_removal(puzzle, clues(found.remove), stop)
    named = clues(found.conflict) + clues(found.remove) + clues(found.redundant)
    if any(clue.rule for clue in named) and any(isinstance(r, Negative) for r in puzzle.rules):
        result = replace(result, reason="; ".join(filter(None, (result.reason, NEGATIVE_NOTE))))
    return replace(
        result,
        conflict=names(found.conflict),
        remove=names(found.remove),
        redundant=names(found.redundant),
        typos=None if found.typos is None else _as_givens(puzzle, found.typos),
    )


def _as_givens(puzzle: Puzzle, givens: Iterable[tuple[int, int]]) -> tuple[str, ...]:
    return tuple(assignment(puzzle, cell, digit) for cell, digit in givens)
