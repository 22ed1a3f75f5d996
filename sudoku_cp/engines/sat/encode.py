"""Primitives as clauses."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sudoku_cp.engines.sat.formula import Formula
from sudoku_cp.engines.sat.sums import combinations_of, encode_combinations, encode_sum
from sudoku_cp.engines.stop import Stop
from sudoku_cp.model.primitives import AllDifferent, Automaton, Linear, Table
from sudoku_cp.model.structure import Constraint, Structure

MOST_TABULATED = 3
"""A sum of this many cells or fewer is encoded as a table, which propagates every digit."""


def encode(
    formula: Formula, structure: Structure, stop: Stop, extended: bool = True
) -> Iterator[None]:
    """Add the whole structure, pausing often, so that the caller can drain the clauses.

    The minimal encoding says that each cell has a digit and that no house repeats one. The
    extended one adds what follows: no cell has two digits, and each house has every digit.
    """
    yield from encode_cells(formula, stop, extended)
    for constraint in structure.constraints:
        stop.check()
        encode_constraint(formula, structure, constraint, stop, extended)
        yield


def encode_cells(formula: Formula, stop: Stop, extended: bool = True) -> Iterator[None]:
    for cell in formula.literals:
        stop.check()
        formula.add(cell.values())
        if extended:
            formula.at_most_one(list(cell.values()))
        yield


def encode_constraint(
    formula: Formula,
    structure: Structure,
    constraint: Constraint,
    stop: Stop,
    extended: bool = True,
) -> None:
    primitive, cells, _ = constraint
    geometry = structure.geometry
    match primitive:
        case AllDifferent():
            for digit in geometry.digits:
                places = formula.holding(cells, digit)
                formula.at_most_one(places)
                if extended and len(cells) >= geometry.size:
                    formula.add(places)
        case Table() if len(cells) == 2:
            _encode_supports(formula, cells, primitive.rows)
        case Table():
            _encode_automaton(formula, cells, primitive.as_automaton())
        case Automaton():
            _encode_automaton(formula, cells, primitive)
        case Linear():
            _encode_linear(formula, structure, constraint, primitive, stop)


def _encode_linear(
    formula: Formula, structure: Structure, constraint: Constraint, linear: Linear, stop: Stop
) -> None:
    # Only lean on groups that hold whenever this constraint does, so that clues stay removable.
    groups = [
        set(cells)
        for primitive, cells, rule in structure.constraints
        if isinstance(primitive, AllDifferent)
        and rule
        and (rule is constraint.rule or not rule.is_clue)
    ]
    cells, size = constraint.cells, structure.geometry.size
    is_cage = set(linear.coefficients) == {1} and any(group.issuperset(cells) for group in groups)
    if is_cage and (sets := combinations_of(len(cells), linear.total, size)) is not None:
        encode_combinations(formula, cells, sets, size)
    elif constraint.rule is None:
        return  # an implied sum helps as combinations; as adders it slows the search severalfold
    elif len(cells) <= MOST_TABULATED and size <= 16:
        table = Table.of(linear.cells, size, lambda *digits: linear.accepts(digits))
        encode_constraint(formula, structure, constraint._replace(primitive=table), stop)
    else:
        encode_sum(formula, cells, linear, groups, stop)


def _encode_supports(formula: Formula, cells: Sequence[int], rows: Sequence[Sequence[int]]) -> None:
    """A digit in either of two cells needs one of its partners in the other."""
    for side in (0, 1):
        own, other = formula.literals[cells[side]], formula.literals[cells[1 - side]]
        partners = defaultdict(list)
        for row in rows:
            if row[1 - side] in other:
                partners[row[side]].append(other[row[1 - side]])
        for digit, literal in own.items():
            if len(partners[digit]) < len(other):
                formula.add([-literal, *partners[digit]])


def _encode_automaton(formula: Formula, cells: Sequence[int], automaton: Automaton) -> None:
    """A variable a state and a variable an edge. Each needs its neighbours on the path."""
    states: dict[int, int] = defaultdict(formula.fresh)
    formula.add([states[Automaton.START]])
    formula.add([states[Automaton.END]])
    for cell, layer in zip(cells, automaton.layers, strict=True):
        digits = formula.literals[cell]
        needs: dict[int, list[int]] = {literal: [] for literal in digits.values()}
        for state, digit, to in layer:
            ends = [needs.setdefault(states[state], []), needs.setdefault(states[to], [])]
            if digit in digits:
                edge = formula.fresh()
                for literal in (states[state], digits[digit], states[to]):
                    formula.add([-edge, literal])
                formula.add([-states[state], -digits[digit], edge])
                for edges in (*ends, needs[digits[digit]]):
                    edges.append(edge)
        for literal, edges in needs.items():
            formula.add([-literal, *edges])
