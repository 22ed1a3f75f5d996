"""The six kinds of constraint that rules are lowered to, and that engines understand.

Each has `cells`, the variables that it binds, and `accepts`, its meaning. Each but the table
can `decompose` into kinds further down this list, so an engine need take only some of them:

    Connected       any-ofs, sums and tables
    AnyOf           automata
    AllDifferent    tables
    Linear          an automaton
    Automaton       tables
    Table
"""

from sudoku_cp.model.primitives.compound import AnyOf, Connected, Primitive, decomposed
from sudoku_cp.model.primitives.simple import AllDifferent, Linear, write_sum
from sudoku_cp.model.primitives.tables import Automaton, Table

__all__ = [
    "AllDifferent",
    "AnyOf",
    "Automaton",
    "Connected",
    "Linear",
    "Primitive",
    "Table",
    "decomposed",
    "write_sum",
]
