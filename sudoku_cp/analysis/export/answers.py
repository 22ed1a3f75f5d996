"""A SAT solver's answer to an exported formula, read back as a grid."""

from collections.abc import Iterable
from dataclasses import replace

from sudoku_cp.engines.dimacs.text import Answer, Exported
from sudoku_cp.errors import InputError
from sudoku_cp.model.grid import Grid
from sudoku_cp.model.puzzle import Puzzle
from sudoku_cp.solving.result import Result


def decoded(puzzle: Puzzle, formula: Exported, lines: Iterable[str]) -> Grid | None:
    """The solution that the `v` lines give; None if the solver says that there is none."""
    answer = Answer.read(lines, formula.top)
    if answer.status == "UNSATISFIABLE":
        return None
    if answer.status not in (None, "SATISFIABLE"):
        raise InputError(f"the answer is {answer.status!r:.40}, so it gives no solution")
    values: dict[str, list[int]] = {name: [] for name in puzzle.geometry.names}
    for literal in answer.model(formula.clauses, formula.top):
        if literal in formula.meanings:
            name, value = formula.meanings[literal]
            if name not in values:
                raise InputError(f"the formula is another puzzle's: this one has no {name}")
            values[name].append(value)
    for name, found in values.items():
        if len(found) != 1:
            raise InputError(f"the answer gives {name} {len(found)} values, not one")
    grid = Grid.of([value for (value,) in values.values()], puzzle.geometry)
    if faults := puzzle.faults(grid):
        raise InputError(f"the answer fits the formula, but not this puzzle: {faults[0]}")
    return grid


def with_answer(result: Result, grid: Grid | None) -> Result:
    """Our verdict, with the other solver's grid as the solution shown; an error if they clash."""
    if clash := _clash(result, grid):
        return replace(result, status="error", solution=None, other_solution=None, reason=clash)
    ours = (result.solution, result.other_solution)
    other = next((solution for solution in ours if solution and solution != grid), None)
    note = "decoded from the answer" if grid else "the answer says UNSATISFIABLE"
    return replace(
        result,
        status="multiple" if other else result.status,
        solution=grid,
        other_solution=other,
        reason=f"{note}; {result.reason}" if result.reason else note,
    )


def _clash(result: Result, grid: Grid | None) -> str | None:
    if grid is None and result.solution:
        return f"the answer says UNSATISFIABLE, but {result.solution} is a solution"
    if grid and result.status == "unsolvable":
        return f"{result.engine} says unsolvable, but the answer {grid} is a solution"
    if grid and result.status == "unique" and grid != result.solution:
        return f"{result.engine} says unique, but the answer {grid} is another solution"
    return None
