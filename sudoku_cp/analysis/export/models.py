"""A puzzle as an engine's own model: a live object, DIMACS, or a proto."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from sudoku_cp.engines.base import Settings
from sudoku_cp.engines.registry import AUTO, Configuration
from sudoku_cp.engines.stop import Stop
from sudoku_cp.errors import EngineError, InputError
from sudoku_cp.model.puzzle import Puzzle
from sudoku_cp.solving.api import PuzzleLike, readable

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, IntVar

LARGEST_UNPRUNED = 16
"""Up to this size an exported CNF has every literal, unless `prune` says otherwise."""


def settings_for(name: str, engine: str) -> Settings:
    configuration = Configuration.parse(name if engine == AUTO else engine)
    if configuration.name != name:
        raise InputError(
            f"this model follows the options of the {name} engine, not of {configuration.name}"
        )
    return configuration.settings


def to_cpsat(puzzle: PuzzleLike, *, engine: str = "cpsat") -> "tuple[CpModel, dict[str, IntVar]]":
    """A live `CpModel`, and its cells and named variables by name, as in `cells["r1c1"]`."""
    from sudoku_cp.engines.cpsat.model import Model

    whole = readable(puzzle).require()
    built = Model(whole.structure, Stop(), settings_for("cpsat", engine)["model"] == "pairwise")
    built.restrict(whole.domains)
    return built.model, dict(zip(whole.geometry.names, built.cells, strict=True))


def to_cnf(puzzle: PuzzleLike, *, engine: str = "sat") -> tuple[Any, dict[tuple[str, int], int]]:
    """A PySAT `CNF`, and the variable for each cell and digit, as in `literals["r1c1", 5]`.

    With `prune=yes`, or by default above 16x16, digits that the givens exclude have none.
    """
    from pysat.formula import CNF

    from sudoku_cp.engines.sat.encode import Encoder
    from sudoku_cp.engines.sat.engine import Sat

    whole, settings = readable(puzzle).require(), dict(settings_for("sat", engine), reuse="no")
    if settings["prune"] == "auto" and len(whole.geometry.digits) <= LARGEST_UNPRUNED:
        settings["prune"] = "no"
    sat = Sat(whole.structure, settings)
    formula = sat.new_formula(whole.domains)
    for _ in Encoder(formula, sat.structure, Stop(), sat.extended).everything():
        pass
    if not all(formula.clauses):  # PySAT's solvers trip over an empty clause
        never = formula.fresh()
        formula.clauses = [*filter(None, formula.clauses), [never], [-never]]
    cnf = CNF()
    cnf.clauses, cnf.nv = formula.clauses, formula.top
    cells = zip(whole.geometry.names, formula.literals, strict=False)
    return cnf, {
        (cell, digit): literal for cell, literals in cells for digit, literal in literals.items()
    }


def write_dimacs(puzzle: Puzzle, engine: str) -> str:
    cnf, literals = to_cnf(puzzle, engine=engine)
    lines = [f"c sudoku-cp: a {puzzle.geometry.shape} puzzle. Variables not listed are auxiliary."]
    lines += [f"c var {literal} {cell}={digit}" for (cell, digit), literal in literals.items()]
    lines.append(f"p cnf {cnf.nv} {len(cnf.clauses)}")
    return "\n".join([*lines, *(" ".join(map(str, [*clause, 0])) for clause in cnf.clauses), ""])


def write_proto(puzzle: Puzzle, engine: str, binary: bool) -> bytes:
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as folder:
        path = Path(folder, "model.pb" if binary else "model.txt")
        if not to_cpsat(puzzle, engine=engine)[0].export_to_file(str(path)):
            raise EngineError("CP-SAT could not write its model")
        return path.read_bytes()
