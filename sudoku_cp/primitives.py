"""What a rule of your own lowers to, and the geometry that `lower` is given."""

from sudoku_cp.model.geometry import Geometry, Hidden
from sudoku_cp.model.primitives import (
    AllDifferent,
    AnyOf,
    Automaton,
    Connected,
    Linear,
    Primitive,
    Table,
)

__all__ = [
    "AllDifferent",
    "AnyOf",
    "Automaton",
    "Connected",
    "Geometry",
    "Hidden",
    "Linear",
    "Primitive",
    "Table",
]
