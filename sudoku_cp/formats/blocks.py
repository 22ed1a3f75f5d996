"""Many plain puzzles as arrays, with no Python object for each. Any container may yield them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from sudoku_cp.formats.entry import Entry, Origin
from sudoku_cp.model.geometry import CLASSIC, Geometry
from sudoku_cp.model.grid import Grid
from sudoku_cp.model.puzzle import Puzzle

Bytes: TypeAlias = NDArray[np.uint8]
Indexes: TypeAlias = NDArray[np.intp]
Flags: TypeAlias = NDArray[np.bool_]

FEWEST_ROWS = 4  # a shorter run of plain rows is not worth a block


@dataclass(frozen=True)
class Block:
    """Consecutive records, each a plain puzzle of one size, up to 9x9."""

    geometry: Geometry
    line: int  # of the first
    givens: Bytes  # (n, cells) digits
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
        geometry = self.geometry
        name = None if self.labels is None else self.labels[row].tobytes().rstrip(b"\0").decode()
        stated = None if self.stated is None else Grid(tuple(self.stated[row].tolist()), geometry)
        puzzle = Puzzle.on(geometry, self.givens[row].tolist())
        text, line = self.text(row, row + 1), self.line + row
        return Entry(puzzle, None, self.file, line, name, stated, _text=text, _origin=self.origin)

    def cut(self, plain: Flags) -> Iterator["Block | bytes"]:
        """The chunk as blocks of these rows, and the text between them.

        The first and last row of a run are left to be read singly, to carry any warnings. So is
        a small puzzle whose givens clash, which may get a warning about its boxes.
        """
        if self.geometry != CLASSIC:
            plain = plain & are_sound(self.givens, self.geometry)
        done, edges = 0, np.flatnonzero(np.diff(plain, prepend=False, append=False))
        for start, stop in (edges.reshape(-1, 2) + np.array([1, -1])).tolist():
            if stop - start >= FEWEST_ROWS:
                yield self.chunk[done : self.bounds[start]]
                yield self._part(start, stop)
                done = self.bounds[stop]
        yield self.chunk[done:]

    def _part(self, start: int, stop: int) -> "Block":
        return replace(
            self,
            line=self.line + start,
            givens=self.givens[start:stop],
            stated=None if self.stated is None else self.stated[start:stop],
            labels=self.names(start, stop),
            bounds=self.bounds[start : stop + 1],
        )


def are_sound(grids: Bytes, geometry: Geometry) -> Flags:
    """For each grid, whether no digit repeats in a row, a column or a box."""
    bits = (np.uint16(1) << np.ascontiguousarray(grids.T)) >> 1  # a blank has none
    sound = np.ones(len(grids), np.bool_)
    for house in (*geometry.rows, *geometry.columns, *geometry.boxes):
        held = bits[list(geometry.indexes(house))]
        sound &= held.sum(axis=0, dtype=np.uint16) == np.bitwise_or.reduce(held)
    return sound
