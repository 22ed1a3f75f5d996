"""Which of many grids repeat a digit in a row, a column or a box."""

from functools import cache

import numpy as np

from sudoku_cp.formats.columns.texts import LARGEST, Bytes, Flags, Indexes
from sudoku_cp.model.geometry import Geometry


def are_sound(grids: Bytes, geometry: Geometry) -> Flags:
    """For each grid, whether no digit repeats in a row, a column or a box."""
    return np.asarray(~houses_with_repeats(grids, geometry).any(axis=0))


def houses_with_repeats(grids: Bytes, geometry: Geometry) -> Flags:
    """For each house in turn, the grids in which it has a digit twice."""
    word = np.uint16 if geometry.size <= LARGEST else np.uint64  # a house's sum must fit
    bits = word(1) << (np.ascontiguousarray(grids.T) - 1)  # a blank's is shifted out
    held = bits[houses_of(geometry).T]
    return np.asarray(held.sum(axis=0, dtype=word) != np.bitwise_or.reduce(held))


@cache
def houses_of(geometry: Geometry) -> Indexes:
    """The cells of each row, then of each column, then of each box."""
    houses = (*geometry.rows, *geometry.columns, *geometry.boxes)
    return np.array([list(geometry.indexes(house)) for house in houses])
