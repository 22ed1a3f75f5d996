"""Which digits each cell takes among a puzzle's solutions, and which it takes in just one."""

from functools import cache

from sudoku_cp.analysis.clues import ClueSolver
from sudoku_cp.model.grid import Digits
from sudoku_cp.model.masks import digits_of


class Survey:
    """Asks the solver about a digit in a cell, unless the solutions met so far already tell."""

    def __init__(self, solver: ClueSolver, solution: Digits) -> None:
        self._solver = solver
        self._clues = list(solver.clues)
        self._witnesses: list[dict[int, Digits]] = [{} for _ in solver.puzzle.givens]
        """For each cell, the first solution that was seen with each digit there."""
        self._shared: set[tuple[int, int]] = set()
        """The cells and digits that two different solutions have."""
        self._note(solution)

    def candidates(self) -> list[list[int]]:
        """For each cell, the digits that it takes in some solution."""
        solver, puzzle = self._solver, self._solver.puzzle
        possible = puzzle.structure.narrow(puzzle.domains)
        for cell, seen in enumerate(self._witnesses):
            for digit in digits_of(possible[cell]):
                if digit not in seen and solver.holds([*self._clues, solver.literal(cell, digit)]):
                    self._note(solver.grid())
        return [sorted(seen) for seen in self._witnesses]

    def completions(self) -> list[tuple[int, int]]:
        """Each cell and digit that exactly one solution has. `candidates` must have finished."""
        solver = self._solver
        differing_from = cache(solver.differing_from)
        found = []
        for cell, seen in enumerate(self._witnesses):
            for digit, witness in sorted(seen.items()):
                if (cell, digit) in self._shared:
                    continue
                given = solver.literal(cell, digit)
                if solver.holds([*self._clues, given, differing_from(witness)]):
                    self._note(solver.grid())
                else:
                    found.append((cell, digit))
        return found

    def _note(self, solution: Digits) -> None:
        for cell, seen in enumerate(self._witnesses):
            digit = solution[cell]
            if seen.setdefault(digit, solution) != solution:
                self._shared.add((cell, digit))
