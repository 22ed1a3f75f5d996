"""A frame as a block: the one way in which a container's rows come to be read many at a time.

A row is claimed only if it is sure to read the same singly.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from sudoku_cp.formats.blocks import Answers, Block, Flags, Indexes
from sudoku_cp.formats.columns.grids import coding_of, grid_column
from sudoku_cp.formats.columns.numbers import NumberCoding, Numbers
from sudoku_cp.formats.columns.texts import Texts
from sudoku_cp.formats.containers.columns import Columns, stated_in
from sudoku_cp.formats.entry import Entry
from sudoku_cp.formats.frames import Coding, Column, Frame, take, values_of
from sudoku_cp.formats.layouts.unread import holds_rule
from sudoku_cp.formats.records import Cells
from sudoku_cp.formats.stated import with_solution
from sudoku_cp.model.geometry import Geometry
from sudoku_cp.model.puzzle import Puzzle

ReadStated = Callable[[object], Cells | None]


def claim_frame(
    frame: Frame, lines: Indexes, sizes: Sequence[int], read_stated: ReadStated = stated_in
) -> tuple[Block, Flags] | None:
    """A block of all the rows, and which of them are plain. None if no row can be."""
    column = grid_column(frame, frame.puzzle)
    coding = _fitting(frame.codings[0], column) or coding_of(column)
    if coding is None or coding.size not in sizes:
        return None
    givens, plain = coding.read(column)
    geometry = Geometry.of(coding.size)
    answers, answer_coding = None, None
    if frame.solution:
        answers, answer_coding = read_answers(frame, geometry, plain, read_stated)
        if len(frame.solution) > 1:
            plain &= answers.are_grids
    frame = frame._replace(codings=(coding, answer_coding or coding))
    return Block(geometry, lines, givens, answers, frame), plain


def cut_lines(claimed: tuple[Block, Flags] | None, lines: Texts) -> Iterator[Block | bytes]:
    """The chunk that has these lines, as blocks and the text between them.

    The first and last row of a run are left to be read singly, with whatever stands by them.
    """
    done = 0
    if claimed:
        block, plain = replace(claimed[0], texts=lines), claimed[1]
        for rows in block.runs(plain, margin=1):
            yield lines.data[done : lines.starts[rows.start]]
            yield block.take(rows)
            done = lines.stops[rows.stop - 1]
    yield lines.data[done:]


def _fitting(coding: Coding | None, column: Texts | Numbers | None) -> Coding | None:
    """A coding of numbers holds for a whole input, whose later rows may not show it."""
    return coding if isinstance(coding, NumberCoding) and isinstance(column, Numbers) else None


def read_answers(
    frame: Frame, geometry: Geometry, wanted: Flags, read_stated: ReadStated = stated_in
) -> tuple[Answers, Coding | None]:
    """A model's answers may be anything, so an odd one is read by itself, and breaks no block."""
    count, column = len(wanted), grid_column(frame, frame.solution)
    coding = _fitting(frame.codings[1], column) or coding_of(column)
    if coding and coding.size == geometry.size:
        digits, are_grids = coding.read(column)
    else:
        digits, are_grids = np.zeros((count, geometry.size**2), np.uint8), np.zeros(count, np.bool_)
        coding = None
    answers = Answers(digits, are_grids, np.empty(count, object))
    source = frame.columns[frame.solution[0]]
    odd = wanted & ~are_grids
    if isinstance(source, np.ndarray) and isinstance(coding, NumberCoding):
        are_grids &= digits.any(axis=1)  # an array has no null, so no digit is no answer
    if are_grids.all() or len(frame.solution) > 1:
        return answers, coding
    answers = answers._replace(digits=digits * are_grids[:, None])
    if isinstance(column, Numbers) and isinstance(coding, NumberCoding):
        for row in np.flatnonzero(odd & column.present).tolist():
            answers.errors[row] = coding.fault(column.array[row])
        odd &= ~column.present
    _read_singly(source, np.flatnonzero(odd), answers, geometry, read_stated)
    return answers, coding


def _read_singly(
    column: Column, rows: Indexes, answers: Answers, geometry: Geometry, read_stated: ReadStated
) -> None:
    empty = Entry(Puzzle.on(geometry))
    for row, value in zip(rows.tolist(), values_of(take(column, rows)), strict=True):
        entry = with_solution(empty, read_stated(value)) if value is not None else empty
        answers.errors[row] = entry.solution_error
        if entry.solution:
            answers.digits[row], answers.are_grids[row] = entry.solution.flat, True


def are_free_of_rules(frame: Frame, columns: Columns, count: int) -> Flags:
    """Which rows have no definition, and state no rule in another column."""
    plain = np.ones(count, np.bool_)
    if columns.definition is not None:
        plain &= where(frame.columns[columns.names[columns.definition]], lambda value: not value)
    for at, name in columns.rules:
        plain &= ~where(frame.columns[columns.names[at]], partial(holds_rule, name))
    return plain


def where(column: Column, test: Callable[[object], bool]) -> Flags:
    """Which values pass a test, which is put only once to values that are written alike."""
    values = values_of(column)
    keys = list(map(repr, values))
    passes = {key: test(value) for key, value in dict(zip(keys, values, strict=True)).items()}
    return np.fromiter(map(passes.__getitem__, keys), np.bool_, len(keys))
