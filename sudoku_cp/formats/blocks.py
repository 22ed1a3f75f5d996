"""Many classic puzzles as arrays, with no Python object for each. Any container may yield them."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from sudoku_cp.formats.entry import Entry, Origin
from sudoku_cp.model.geometry import CLASSIC
from sudoku_cp.model.grid import Grid
from sudoku_cp.model.puzzle import Puzzle

Bytes: TypeAlias = NDArray[np.uint8]
Indexes: TypeAlias = NDArray[np.intp]


@dataclass(frozen=True)
class Block:
    """Consecutive records, each a classic 9x9 puzzle."""

    line: int  # of the first
    givens: Bytes  # (n, 81) digits
    stated: Bytes | None  # the solutions, likewise
    labels: Bytes | None  # a name a row, padded with zero bytes, that needs no quoting or escaping
    chunk: bytes
    bounds: Indexes  # `--passed` copies chunk[bounds[k]:bounds[k + 1]] for row k
    file: str | None = None
    origin: Origin = Origin()

    def __len__(self) -> int:
        return len(self.givens)

    def text(self, start: int, stop: int) -> bytes:
        return self.chunk[self.bounds[start] : self.bounds[stop]]

    def names(self, start: int, stop: int) -> Bytes | None:
        return None if self.labels is None else self.labels[start:stop]

    def entry(self, row: int) -> Entry:
        """One row, as it would be read singly."""
        name = None if self.labels is None else self.labels[row].tobytes().rstrip(b"\0").decode()
        stated = None if self.stated is None else Grid(tuple(self.stated[row].tolist()), CLASSIC)
        puzzle = Puzzle(Grid(tuple(self.givens[row].tolist()), CLASSIC))
        text, line = self.text(row, row + 1), self.line + row
        return Entry(puzzle, None, self.file, line, name, stated, _text=text, _origin=self.origin)
