"""The puzzles seen so far, and which of them a new one repeats."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import accumulate, pairwise

import numpy as np

from sudoku_cp.analysis.symmetry.forms import forms_of, has_form
from sudoku_cp.analysis.symmetry.index import WORDS, Index, Keys
from sudoku_cp.formats.blocks import Block, Bytes, Indexes
from sudoku_cp.formats.reading import Item
from sudoku_cp.model.geometry import Geometry
from sudoku_cp.model.puzzle import Puzzle

NEW = -1
"""In place of a number, for a puzzle that repeats none."""
BATCH_ROWS = 256
"""Single rows are looked up together, since a look-up has a high fixed cost."""
UNUSED = 10**9
"""Fills a key's spare words. No row of digits is so large, so keys of two kinds always differ."""
PLACE_VALUES = 10 ** np.arange(9, dtype=np.uint32)


def is_compared_exactly(puzzle: Puzzle) -> bool:
    """Whether it has no canonical form, so that only the very same puzzle repeats it."""
    return not (puzzle.is_plain and has_form(puzzle.geometry))


class Seen:
    """Numbers puzzles from 0 as they come, and finds the first that each repeats.

    The key of a puzzle with a canonical form is that form, with a number for each of its rows.
    Any other puzzle is kept whole, and its key is one serial number.
    """

    def __init__(self) -> None:
        self._index = Index()
        self._serials: dict[Hashable, int] = {}

    def __len__(self) -> int:
        return len(self._index)

    def add(self, items: Iterable[Item]) -> Iterator[tuple[Item, Indexes]]:
        """Each item, with the number of the puzzle that each of its rows repeats, or NEW.

        An entry with no puzzle has no rows, and takes no number.
        """
        for batch in _batches(items):
            keys = list(map(self._keys, batch))
            start = len(self)
            firsts = self._index.add(np.concatenate(keys))
            firsts[firsts == np.arange(start, len(self))] = NEW
            ends = accumulate(map(len, keys), initial=0)
            for item, (first, last) in zip(batch, pairwise(ends), strict=True):
                yield item, firsts[first:last]

    def _keys(self, item: Item) -> Keys:
        if isinstance(item, Block):
            return _keys_of_forms(item.givens, item.geometry)
        puzzle = item.puzzle
        if puzzle is None:
            return np.empty((0, WORDS), np.uint32)
        if not is_compared_exactly(puzzle):
            return _keys_of_forms(np.array([puzzle.givens], np.uint8), puzzle.geometry)
        # The puzzle itself would keep its lowered rules alive, which are far larger.
        whole = puzzle.geometry, str(puzzle), puzzle.candidates, frozenset(puzzle.rules)
        key = np.full((1, WORDS), UNUSED, np.uint32)
        key[0, 0] = self._serials.setdefault(whole, len(self._serials))
        return key


def _keys_of_forms(grids: Bytes, geometry: Geometry) -> Keys:
    assert has_form(geometry), "blocks are asked for only in the sizes that have forms"
    size = geometry.size
    rows = forms_of(grids, geometry).reshape(-1, size, size)
    keys = np.full((len(grids), WORDS), UNUSED, np.uint32)
    keys[:, :size] = np.einsum("nrc,c->nr", rows, PLACE_VALUES[:size])
    return keys


def _batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    batch, rows = [], 0
    for item in items:
        batch.append(item)
        rows += len(item) if isinstance(item, Block) else 1
        if rows >= BATCH_ROWS:
            yield batch
            batch, rows = [], 0
    if batch:
        yield batch
