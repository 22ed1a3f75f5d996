"""A puzzle in a SAT solver that keeps what it learns from one question to the next."""

from sudoku_cp.engines.sat.encode import Encoder, puzzle_formula
from sudoku_cp.engines.sat.solver import SlicedSolver
from sudoku_cp.engines.stop import Stop
from sudoku_cp.model.grid import Digits
from sudoku_cp.model.implied import with_implied_sums
from sudoku_cp.model.masks import Domains
from sudoku_cp.model.puzzle import Puzzle


class Clauses:
    """All of the puzzle always holds, so its implied sums do too. A question is assumptions."""

    def __init__(self, puzzle: Puzzle, stop: Stop) -> None:
        structure = with_implied_sums(puzzle.structure)
        self._possible = structure.narrow(puzzle.domains)
        self._formula = puzzle_formula(structure, puzzle.domains, "auto", prune=True)
        self._solver = SlicedSolver()
        self._solver.tune_for(len(puzzle.geometry.digits))
        for _ in Encoder(self._formula, structure, stop).everything():
            self._solver.drain(self._formula)
        self._switches: dict[Digits, int] = {}
        """For each grid that has been ruled out, the literal that does so when it is assumed."""

    def solution(self, domains: Domains, unlike: Digits | None, stop: Stop) -> Digits | None:
        """A solution within the domains, other than the solution `unlike`."""
        domains = [mask & possible for mask, possible in zip(domains, self._possible, strict=True)]
        if not all(domains):
            return None
        assumptions = self._formula.restriction(domains)
        if unlike:
            assumptions.append(self._ruling_out(unlike))
        if not self._solver.satisfiable(assumptions, stop):
            return None
        return self._formula.decode(self._solver.model())

    def _ruling_out(self, grid: Digits) -> int:
        if grid not in self._switches:
            self._switches[grid] = switch = self._formula.fresh()
            self._solver.add([-switch, *self._formula.forbidding(grid)])
        return self._switches[grid]
