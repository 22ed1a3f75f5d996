"""The solutions that a frame states. A model's answers may be anything, yet break no block."""

from collections.abc import Callable

import numpy as np

from sudoku_cp.formats.blocks import Answers, Flags, Indexes
from sudoku_cp.formats.columns.grids import coding_of, grid_column
from sudoku_cp.formats.columns.numbers import NumberCoding, Numbers
from sudoku_cp.formats.containers.columns import stated_in
from sudoku_cp.formats.entry import Entry
from sudoku_cp.formats.frames import Coding, Column, Frame, take, values_of
from sudoku_cp.formats.records import Cells
from sudoku_cp.formats.stated import with_solution
from sudoku_cp.model.geometry import Geometry
from sudoku_cp.model.puzzle import Puzzle

ReadStated = Callable[[object], Cells | None]
"""How a container reads one stated solution."""


def read_answers(
    frame: Frame, geometry: Geometry, wanted: Flags, read_stated: ReadStated = stated_in
) -> tuple[Answers, Coding | None]:
    """The answers and their coding. Of the `wanted` rows, those that do not fit are read singly."""
    source = frame.columns[frame.solution[0]]
    column = grid_column(frame, frame.solution)
    coding = coding_of(column, known=frame.codings[1])
    count = len(wanted)
    if coding and coding.size == geometry.size:
        digits, are_grids = coding.read(column)
    else:
        coding = None
        digits = np.zeros((count, geometry.size**2), np.uint8)
        are_grids = np.zeros(count, np.bool_)
    are_odd = wanted & ~are_grids
    if isinstance(source, np.ndarray) and isinstance(coding, NumberCoding):
        are_grids &= digits.any(axis=1)  # an array has no null, so no digit is no answer
    errors = np.empty(count, object)
    if are_grids.all() or len(frame.solution) > 1:
        return Answers(digits, are_grids, errors), coding

    answers = Answers(digits * are_grids[:, None], are_grids, errors)
    if isinstance(column, Numbers) and isinstance(coding, NumberCoding):
        for row in np.flatnonzero(are_odd & column.present).tolist():
            errors[row] = coding.fault(column.array[row])
        are_odd &= ~column.present
    _read_singly(source, np.flatnonzero(are_odd), answers, geometry, read_stated)
    return answers, coding


def _read_singly(
    column: Column, rows: Indexes, answers: Answers, geometry: Geometry, read_stated: ReadStated
) -> None:
    """Fill in these rows of `answers`."""
    empty = Entry(Puzzle.on(geometry))
    values = values_of(take(column, rows))
    for row, value in zip(rows.tolist(), values, strict=True):
        if value is None:
            continue
        entry = with_solution(empty, read_stated(value))
        answers.errors[row] = entry.solution_error
        if entry.solution:
            answers.digits[row] = entry.solution.flat
            answers.are_grids[row] = True
