"""One SAT solver in which each clue of a puzzle can be switched off, by assumptions."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from sudoku_cp.engines.sat.encode import Encoder
from sudoku_cp.engines.sat.formula import Formula
from sudoku_cp.engines.sat.solver import SlicedSolver
from sudoku_cp.engines.stop import Stop
from sudoku_cp.model.grid import Digits
from sudoku_cp.model.puzzle import Puzzle
from sudoku_cp.model.rules.base import Rule, with_parts


class Clue(NamedTuple):
    name: str
    """As in "r1c2=5", "candidates r1c2" or "cage r1c1 r1c2"."""
    given: int | None = None
    """The index of its cell, if it is a given."""
    limit: str | None = None
    """Its cell, if it is a candidate limit."""
    rule: Rule | None = None

    @property
    def kinds(self) -> set[str]:
        """Those of its rule and of the rules inside that; or "given", or "candidates"."""
        if self.rule:
            return {part.kind for part in with_parts([self.rule])}
        return {"candidates" if self.limit else "given"}


def assignment(puzzle: Puzzle, cell: int, digit: int) -> str:
    return f"{puzzle.geometry.names[cell]}={digit}"


def given_clue(puzzle: Puzzle, cell: int) -> Clue:
    return Clue(assignment(puzzle, cell, puzzle.givens[cell]), given=cell)


def rule_clue(rule: Rule) -> Clue:
    return Clue(str(rule), rule=rule)


def clues_of(puzzle: Puzzle) -> list[Clue]:
    """The givens, the candidate limits, then the clue rules. Equal rules are one clue."""
    return [
        *(given_clue(puzzle, cell) for cell in puzzle.placed),
        *(Clue(f"candidates {cell}", limit=cell) for cell, _ in puzzle.candidates),
        *(rule_clue(rule) for rule in dict.fromkeys(puzzle.rules) if rule.is_clue),
    ]


def open_variables(puzzle: Puzzle) -> list[int]:
    """The blank cells, then the named variables that are not held to one value."""
    placed, cells = puzzle.placed, len(puzzle.givens)
    named = [at for at, mask in enumerate(puzzle.domains[cells:], cells) if mask.bit_count() > 1]
    return [at for at in range(cells) if at not in placed] + named


def without(puzzle: Puzzle, clues: Iterable[Clue]) -> Puzzle:
    gone = list(clues)
    givens, limits, rules = (
        {getattr(clue, kind) for clue in gone} for kind in ("given", "limit", "rule")
    )
    return Puzzle.on(
        puzzle.geometry,
        [None if cell in givens else digit for cell, digit in enumerate(puzzle.givens)],
        {cell: digits for cell, digits in puzzle.candidates if cell not in limits},
        [rule for rule in puzzle.rules if rule not in rules],
    )


class ClueSolver:
    """Houses and global rules always hold; a clue holds while its literal is assumed.

    Its methods raise TimeLimitError once `stop` has expired.
    """

    def __init__(self, puzzle: Puzzle, stop: Stop, *, steady: bool = False) -> None:
        self.puzzle, self.stop = puzzle, stop
        structure, digits = puzzle.structure, len(puzzle.geometry.digits)
        every = structure.masks[: structure.visible]
        self.formula = formula = Formula(structure, every, "auto" if digits <= 16 else "seqcounter")
        self.solver = SlicedSolver(steady=steady)
        self.solver.tune_for(digits)
        self.clues = {
            self.literal(cell, digit): given_clue(puzzle, cell)
            for cell, digit in puzzle.placed.items()
        }
        """By the literal that switches each on."""
        encoder = Encoder(formula, structure, stop)
        for _ in encoder.variables():
            self.solver.drain(formula)
        for cell, limit in puzzle.candidates:
            switch = self._switch(Clue(f"candidates {cell}", limit=cell))
            for digit, literal in formula.literals[puzzle.geometry.index(cell)].items():
                formula.clauses += [] if digit in limit else [[-switch, -literal]]
        switches = {
            rule: self._switch(rule_clue(rule))
            for rule in dict.fromkeys(puzzle.rules)
            if rule.is_clue
        }
        for rule, constraints in groupby(structure.constraints, lambda c: c.rule):
            with formula.only_if(switches.get(rule) if rule else None):
                for constraint in constraints:
                    encoder.constraint(constraint)
                    self.solver.drain(formula)
        self.solver.drain(formula)

    def _switch(self, clue: Clue) -> int:
        self.clues[switch := self.formula.fresh()] = clue
        return switch

    def literal(self, cell: int, digit: int) -> int:
        return self.formula.literals[cell][digit]

    def differing_from(self, grid: Digits) -> int:
        """A literal that, when assumed, rules this grid out."""
        switch = self.formula.fresh()
        self.solver.add([-switch, *self.formula.forbidding(grid)])
        return switch

    def holds(self, assumptions: Sequence[int]) -> bool:
        return self.solver.satisfiable(assumptions, self.stop)

    def attempt(self, assumptions: Sequence[int], conflicts: int | None) -> bool | None:
        """Like `holds`, but None if that takes more than so many conflicts."""
        return self.solver.attempt(assumptions, self.stop, conflicts)

    def grid(self) -> Digits:
        """The solution behind the last True from `holds`."""
        return self.formula.decode(self.solver.model())

    def core(self, among: Iterable[int]) -> list[int]:
        """After a False from `holds`, those of these assumptions that it rested on."""
        core = set(self.solver.core())
        return [literal for literal in among if literal in core]

    def shrink(
        self, core: list[int], fixed: Sequence[int] = (), conflicts: int | None = None
    ) -> None:
        """Drop from an unsatisfiable list, in place, all that it can do without.

        The list stays unsatisfiable throughout. With `conflicts`, hard questions are passed over.
        """
        for literal in list(core):
            if literal in core:
                rest = [other for other in core if other != literal]
                if self.attempt([*fixed, *rest], conflicts) is False:
                    core[:] = self.core(rest)
