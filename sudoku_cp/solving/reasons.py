"""Why each of many grids, up to 9x9, is wrong, in the words that `Puzzle` has for one.

A fault is first a number. Each number that occurs is put in words once.
"""

from collections.abc import Callable
from functools import cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from sudoku_cp.formats.columns.houses import houses_of, houses_with_repeats
from sudoku_cp.formats.columns.texts import Bytes, Indexes
from sudoku_cp.model.geometry import Geometry

Sentences: TypeAlias = NDArray[np.object_]

MOST_CLASHES = 3  # a reason names so many
BASE = 2**9  # a fault has three parts, each below this


def clash_reasons(givens: Bytes, geometry: Geometry) -> Sentences:
    """For each puzzle, the givens that clash, or None."""
    rows, houses = np.nonzero(houses_with_repeats(givens, geometry).T)
    are_early = _ranks(rows) <= MOST_CLASHES
    rows, faults = _repeats(givens, rows[are_early], houses[are_early], geometry)
    ranks, reasons = _ranks(rows), np.empty(len(givens), object)
    reasons[rows[ranks == 0]] = _worded(faults[ranks == 0], _repeat, geometry)
    for rank in range(1, MOST_CLASHES):
        reasons[rows[ranks == rank]] += _worded(faults[ranks == rank], _repeat, geometry, "; ")
    reasons[rows[ranks == MOST_CLASHES]] += "; and more"
    return reasons


def first_faults(grids: Bytes, givens: Bytes, geometry: Geometry, prefix: str) -> Sentences:
    """The first fault of each grid, none of which solves its givens."""
    sentences = np.empty(len(grids), object)
    changed, blank = (givens != 0) & (grids != 0) & (grids != givens), grids == 0
    are_changed, are_incomplete = changed.any(axis=1), blank.any(axis=1)

    rows = np.flatnonzero(are_changed)
    places = changed[rows].argmax(axis=1)
    faults = _numbered(places, grids[rows, places], givens[rows, places])
    sentences[rows] = _worded(faults, _changed, geometry, prefix)

    rows = np.flatnonzero(are_incomplete & ~are_changed)
    faults = _numbered(blank[rows].argmax(axis=1), blank[rows].sum(axis=1), 0)
    sentences[rows] = _worded(faults, _incomplete, geometry, prefix)

    rows = np.flatnonzero(~are_incomplete & ~are_changed)
    houses = houses_with_repeats(grids[rows], geometry).argmax(axis=0)
    rows, faults = _repeats(grids, rows, houses, geometry)
    first = _ranks(rows) == 0
    sentences[rows[first]] = _worded(faults[first], _repeat, geometry, f"{prefix}breaks a rule: ")
    return sentences


def _repeats(
    grids: Bytes, rows: Indexes, houses: Indexes, geometry: Geometry
) -> tuple[Indexes, Indexes]:
    """Each digit that is repeated in these houses of these rows, in order: its row and fault."""
    held = grids[rows, houses_of(geometry)[houses].T]
    bits = 1 << np.arange(geometry.size, dtype=np.uint16)[:, None]
    places = np.zeros(held.shape, np.uint16)  # for each cell, those that have its digit
    for bit, digits in zip(bits, held, strict=True):
        places += bit * (held == digits)
    is_first_of_several = (held != 0) & (places & (bits - 1) == 0) & (places != bits)
    found, cell = np.nonzero(is_first_of_several.T)
    return rows[found], _numbered(houses[found], held[cell, found], places[cell, found])


def _ranks(rows: Indexes) -> Indexes:
    """For each of some sorted rows, how many before it are the same."""
    places = np.arange(len(rows))
    return places - np.maximum.accumulate(places * (np.diff(rows, prepend=-1) != 0))


def _numbered(first: Indexes, second: np.ndarray, third: np.ndarray | int) -> Indexes:
    return np.asarray((first * BASE + second) * BASE + third, np.intp)


def _worded(
    faults: Indexes, word: Callable[..., str], geometry: Geometry, prefix: str = ""
) -> Sentences:
    known = _known(word, geometry, prefix)
    numbers = faults.tolist()
    for fault in set(numbers).difference(known):
        known[fault] = prefix + word(geometry, fault // BASE**2, fault // BASE % BASE, fault % BASE)
    return np.fromiter(map(known.__getitem__, numbers), object, len(numbers))


@cache
def _known(word: Callable[..., str], geometry: Geometry, prefix: str) -> dict[int, str]:
    """The sentences so far. A 9x9 grid can repeat a digit in only 121,986 ways."""
    return {}


def _changed(geometry: Geometry, cell: int, digit: int, given: int) -> str:
    return f"changes a given: {geometry.cells[cell]} is {digit}, not {given}"


def _incomplete(geometry: Geometry, cell: int, blanks: int, _: int) -> str:
    return f"incomplete: {geometry.cells[cell]} is blank ({blanks} in all)"


def _repeat(geometry: Geometry, house: int, digit: int, places: int) -> str:
    kind, number = divmod(house, geometry.size)
    cells = (geometry.rows, geometry.columns, geometry.boxes)[kind][number]
    where = " and ".join([cell for at, cell in enumerate(cells) if places >> at & 1])
    return f"{digit} is repeated in {('row', 'column', 'box')[kind]} {number + 1}, at {where}"
