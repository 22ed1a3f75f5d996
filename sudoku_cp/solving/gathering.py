"""Puzzles that are all at hand, in a list, an array or a column, as entries and blocks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, cast

import numpy as np

from sudoku_cp.formats.blocks import FEWEST_ROWS, Answers, Block
from sudoku_cp.formats.columns.conventions import refuse_other_one_hots
from sudoku_cp.formats.columns.foreign import as_column
from sudoku_cp.formats.columns.grids import packed
from sudoku_cp.formats.columns.numbers import NumberCoding, Numbers
from sudoku_cp.formats.containers.batches import BATCH_ROWS
from sudoku_cp.formats.containers.claims import claim_frame
from sudoku_cp.formats.entry import Entry
from sudoku_cp.formats.frames import Column, Frame, values_of
from sudoku_cp.formats.reading import Item, as_wanted
from sudoku_cp.model.geometry import MAX_SIZE, MIN_SIZE, Geometry
from sudoku_cp.model.puzzle import Puzzle


def gather(puzzles: Any, sizes: Sequence[int], as_entry: Callable[[Any], Entry]) -> Iterator[Item]:
    """Runs of plain puzzles of these sizes are blocks."""
    column = as_column(puzzles)
    for start in range(0, len(column), BATCH_ROWS):
        part, done = column[start : start + BATCH_ROWS], 0
        for rows, block in _claimed(part):
            yield from _from_entries(map(as_entry, values_of(part[done : rows.start])), sizes)
            yield from as_wanted(block, sizes)
            done = rows.stop
        yield from _from_entries(map(as_entry, values_of(part[done:])), sizes)


def _claimed(column: Column) -> Iterator[tuple[slice, Block]]:
    if isinstance(column, list) and isinstance(column[0], Entry | Puzzle):
        return
    frame, no_lines = Frame({"puzzle": column}, ("puzzle",)), np.zeros(len(column), np.intp)
    if claimed := claim_frame(frame, no_lines, range(MIN_SIZE, MAX_SIZE + 1)):
        block, plain = claimed
        if isinstance(coding := block.frame.codings[0], NumberCoding):
            refuse_other_one_hots(coding, cast("Numbers", packed(column)))
        yield from ((rows, block.take(rows)) for rows in block.runs(plain, margin=0))


def _from_entries(entries: Iterable[Entry], sizes: Sequence[int]) -> Iterator[Item]:
    def kind(entry: Entry) -> tuple[Geometry, str | None] | None:
        puzzle = entry.puzzle
        if puzzle and puzzle.is_plain and puzzle.size in sizes and not entry.skipped_rules:
            return puzzle.geometry, entry.file
        return None

    for shared, run in groupby(entries, kind):
        alike = list(run)
        if shared and len(alike) >= FEWEST_ROWS:
            yield _block_of(alike, *shared)
        else:
            yield from alike


def _block_of(entries: list[Entry], geometry: Geometry, file: str | None) -> Block:
    def digits(grids: Iterable[Sequence[int]]) -> np.ndarray:
        return np.frombuffer(b"".join(map(bytes, grids)), np.uint8).reshape(len(entries), -1)

    nothing = bytes(len(geometry.cells))
    answers = Answers(
        digits(entry.solution.flat if entry.solution else nothing for entry in entries),
        np.array([entry.solution is not None for entry in entries]),
        np.array([entry.solution_error for entry in entries], object),
    )
    return Block(
        geometry,
        np.array([entry.line or 0 for entry in entries]),
        digits(entry.require().givens for entry in entries),
        answers,
        Frame({"name": [entry.name for entry in entries]}, name="name"),
        file=file,
    )
