"""A puzzle as a model for someone else's solver: live objects, DIMACS, a proto, or MiniZinc."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sudoku_cp.engines.base import Settings
from sudoku_cp.engines.registry import AUTO, Configuration
from sudoku_cp.engines.stop import Stop
from sudoku_cp.errors import EngineError, InputError
from sudoku_cp.model.geometry import locate
from sudoku_cp.model.primitives import AllDifferent, Automaton, Linear, Primitive, Table, write_sum
from sudoku_cp.model.puzzle import Puzzle
from sudoku_cp.model.rules.houses import STANDARD_RULES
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
    """A live `CpModel`, and its cell variables by name, as in `cells["r1c1"]`."""
    from sudoku_cp.engines.cpsat import build_model, restrict

    whole = readable(puzzle).require()
    model, cells = build_model(whole.structure, settings_for("cpsat", engine), Stop())
    restrict(model, cells, whole.domains)
    return model, dict(zip(whole.geometry.cells, cells, strict=True))


def to_cnf(puzzle: PuzzleLike, *, engine: str = "sat") -> tuple[Any, dict[tuple[str, int], int]]:
    """A PySAT `CNF`, and the variable for each cell and digit, as in `literals["r1c1", 5]`.

    With `prune=yes`, or by default above 16x16, digits that the givens exclude have none.
    """
    from pysat.formula import CNF

    from sudoku_cp.engines.sat.encode import encode
    from sudoku_cp.engines.sat.engine import Sat

    whole, settings = readable(puzzle).require(), dict(settings_for("sat", engine), reuse="no")
    if settings["prune"] == "auto" and whole.size <= LARGEST_UNPRUNED:
        settings["prune"] = "no"
    sat = Sat(whole.structure, settings)
    formula = sat.new_formula(whole.domains)
    for _ in encode(formula, sat.structure, Stop(), sat.extended):
        pass
    if not all(formula.clauses):  # PySAT's solvers trip over an empty clause
        never = formula.fresh()
        formula.clauses = [*filter(None, formula.clauses), [never], [-never]]
    cnf = CNF()
    cnf.clauses, cnf.nv = formula.clauses, formula.top
    cells = zip(whole.geometry.cells, formula.literals, strict=True)
    return cnf, {
        (cell, digit): literal for cell, literals in cells for digit, literal in literals.items()
    }


def write_dimacs(puzzle: Puzzle, engine: str) -> str:
    cnf, literals = to_cnf(puzzle, engine=engine)
    lines = [
        f"c sudoku-cp: a {puzzle.size}x{puzzle.size} puzzle. Variables not listed are auxiliary."
    ]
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


def write_minizinc(puzzle: Puzzle) -> str:
    return "\n".join(_minizinc(puzzle)) + "\n"


def _minizinc(puzzle: Puzzle) -> Iterator[str]:
    geometry, size = puzzle.geometry, puzzle.size
    others = [
        c
        for c in puzzle.structure.constraints
        if not any(c.rule is rule for rule in STANDARD_RULES)
    ]
    used = {type(constraint.primitive) for constraint in others}
    yield 'include "alldifferent.mzn";'
    yield from (
        f'include "{name}.mzn";'
        for kind, name in ((Table, "table"), (Automaton, "regular"))
        if kind in used
    )
    yield f"\nint: n = {size};\nset of int: N = 1..n;\narray[N, N] of var N: x;\n"
    rows = [puzzle.givens[at : at + size] for at in range(0, size * size, size)]
    yield f"% Givens; 0 is a blank\narray[N, N] of 0..n: given = {_matrix(rows)};"
    yield "constraint forall(r, c in N where given[r, c] > 0)(x[r, c] = given[r, c]);"
    for cell, digits in puzzle.candidates:
        yield f"constraint {_variable(cell)} in {{{', '.join(map(str, digits))}}};"
    yield "\nconstraint forall(r in N)(alldifferent([x[r, c] | c in N]));"
    yield "constraint forall(c in N)(alldifferent([x[r, c] | r in N]));"
    if geometry.boxes:
        height, width = geometry.box_rows, geometry.box_columns
        yield f"constraint forall(i in 0..{width - 1}, j in 0..{height - 1})("
        yield (
            f"  alldifferent([x[{height} * i + r, {width} * j + c] | r in 1..{height}, "
            f"c in 1..{width}]));"
        )
    last = None
    for primitive, _, rule in others:
        if rule is not last:
            yield f"\n% {' '.join(str(rule).split())}"
        last = rule
        yield f"constraint {_constraint(primitive, size)};"
    yield "\nsolve :: int_search(array1d(x), first_fail, indomain_min) satisfy;"
    yield 'output [show(x[r, c]) ++ if c = n then "\\n" else " " endif | r, c in N];'


def _variable(cell: str) -> str:
    return "x[{}, {}]".format(*locate(cell))


def _matrix(rows: Sequence[Sequence[int]]) -> str:
    return "[|\n  " + " |\n  ".join(", ".join(map(str, row)) for row in rows) + " |]"


def _constraint(primitive: Primitive, size: int) -> str:
    cells = f"[{', '.join(map(_variable, primitive.cells))}]"
    match primitive:
        case AllDifferent():
            return f"alldifferent({cells})"
        case Linear(names, coefficients, total):
            return write_sum(map(_variable, names), coefficients, total)
        case Table(_, rows):
            return f"table({cells}, {_matrix(rows)})" if rows else "false"
        case Automaton(_, layers):  # MiniZinc numbers states from 1, and fails in state 0
            moves = {(state, digit): to + 1 for layer in layers for state, digit, to in layer}
            states = max(moves.values())
            table = [
                [moves.get((state, d), 0) for d in range(1, size + 1)] for state in range(states)
            ]
            return (
                f"regular({cells}, {states}, n, {_matrix(table)}, {Automaton.START + 1}, "
                f"{{{Automaton.END + 1}}})"
            )
