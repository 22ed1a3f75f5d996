"""Rating a whole array of puzzles that singles solve, as most of those in large sets are.

A single stays true until it is written, so all of a kind may be written at once, and the
rating is still the one that the steps give. Here the last axis of each array is the puzzle.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from sudoku_cp.analysis.explain.basic import SINGLE_IN_LINE
from sudoku_cp.analysis.explain.ladder import HIDDEN_SINGLE, NAKED_SINGLE
from sudoku_cp.analysis.explain.layout import layout_of
from sudoku_cp.formats.blocks import Bytes
from sudoku_cp.model.geometry import Geometry
from sudoku_cp.model.masks import mask_of
from sudoku_cp.model.structure import structure_of

Masks: TypeAlias = NDArray[np.uint16]
Ratings: TypeAlias = NDArray[np.float64]

LINE_SINGLE = round(HIDDEN_SINGLE + SINGLE_IN_LINE, 1)
AT_ONCE = 2048
"""So many puzzles fit in the processor's cache."""


def rate_singles(givens: Bytes, geometry: Geometry) -> Ratings:
    """The rating of each plain, unique puzzle of up to 9x9, or NaN if it takes more than singles.

    >>> givens = [[1, 2, 3, 4, 3, 4, 1, 2, 2, 1, 4, 3, 4, 3, 0, 0]]
    >>> rate_singles(np.array(givens, np.uint8), Geometry.of(4)).tolist()
    [1.2]
    """
    rater = _Rater(geometry)
    ratings = np.zeros(len(givens))
    for start in range(0, len(givens), AT_ONCE):
        part = slice(start, start + AT_ONCE)
        ratings[part] = rater.rate(givens[part])
    return ratings


class _Rater:
    def __init__(self, geometry: Geometry) -> None:
        size = geometry.size
        houses = layout_of(structure_of(geometry, ())).houses
        self._every = np.uint16(mask_of(geometry.digits))
        self._lines = 2 * size
        self._cells = np.array([house.cells for house in houses]).T
        """For each place in a house, that cell of each house."""
        self._houses = np.array(
            [[k for k, h in enumerate(houses) if cell in h.cells] for cell in range(size * size)]
        ).T
        """The row of each cell, then its column, then any box."""

    def rate(self, givens: Bytes) -> Ratings:
        written = (np.uint16(1) << np.ascontiguousarray(givens.T)) & self._every
        ratings = np.zeros(len(givens))
        going = np.arange(len(givens))
        while going.size:
            found, needed = self._easiest_singles(written, ratings[going])
            is_open = ~written.all(axis=0)
            moves = found.any(axis=0)
            ratings[going[is_open]] = np.where(moves, needed, np.nan)[is_open]
            written, going = (written | found).compress(moves, axis=1), going[moves]
        return ratings

    def _easiest_singles(self, written: Masks, reached: Ratings) -> tuple[Masks, Ratings]:
        """The digits to write next, and each puzzle's rating once they are written."""
        held = np.bitwise_or.reduce(written[self._cells])
        seen = np.bitwise_or.reduce(held[self._houses])
        masks = self._every & ~seen & _all_if_none(written)
        once, twice = np.zeros_like(held), np.zeros_like(held)
        for cells in self._cells:
            here = masks.take(cells, axis=0)
            twice |= once & here
            once |= here
        lone = once & ~twice
        needed = np.maximum(reached, HIDDEN_SINGLE)

        # With none in a box, the steps turn to the first line that has one, which is no harder
        # if it is that line's last cell.
        in_lines = lone[: self._lines]
        takes_line = np.flatnonzero(~lone[self._lines :].any(axis=0))
        first = (in_lines[:, takes_line] != 0).argmax(axis=0)
        is_last = np.bitwise_count(once[first, takes_line]) == 1
        needed[takes_line] = np.maximum(needed[takes_line], np.where(is_last, 0, LINE_SINGLE))
        needed[~lone.any(axis=0)] = NAKED_SINGLE

        may_use = np.tile(needed >= LINE_SINGLE, (self._lines, 1))
        may_use[first, takes_line] = True
        in_lines *= may_use
        hidden = masks & np.bitwise_or.reduce(lone[self._houses])
        if not (may_be_naked := needed == NAKED_SINGLE).any():
            return hidden, needed
        naked = masks & _all_if_none(masks & (masks - 1))
        return hidden | naked & (self._every * may_be_naked), needed


def _all_if_none(masks: Masks) -> Masks:
    """Every bit where a mask is empty, and none elsewhere: only an empty one borrows its sign."""
    return ((masks.view(np.int16) - 1) >> 15).view(np.uint16)
