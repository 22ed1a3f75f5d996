"""What a rule of your own lowers to, and the geometry that `lower` is given."""

from sudoku_cp.model.geometry import Geometry
from sudoku_cp.model.primitives import AllDifferent, Automaton, Linear, Primitive, Table

__all__ = ["AllDifferent", "Automaton", "Geometry", "Linear", "Primitive", "Table"]
