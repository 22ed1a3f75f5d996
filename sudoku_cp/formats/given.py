"""The arrays, columns and frames that the library is given: NumPy's, pandas's and Arrow's."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from sudoku_cp.errors import InputError
from sudoku_cp.formats.blocks import Answers
from sudoku_cp.formats.columns.conventions import refuse_other_one_hots, sample_of, shifted_to_fit
from sudoku_cp.formats.columns.foreign import as_column, columns_of
from sudoku_cp.formats.columns.grids import coding_of, grid_column
from sudoku_cp.formats.columns.numbers import SHAPES, NumberCoding, Numbers
from sudoku_cp.formats.columns.texts import Bytes
from sudoku_cp.formats.containers.answers import read_answers
from sudoku_cp.formats.containers.batches import find_roles
from sudoku_cp.formats.containers.claims import are_free_of_rules
from sudoku_cp.formats.containers.columns import as_field
from sudoku_cp.formats.entry import Entry, ReadOptions
from sudoku_cp.formats.frames import Column, Frame, is_table, values_of
from sudoku_cp.formats.reading import read_one
from sudoku_cp.model.geometry import Geometry
from sudoku_cp.model.puzzle import Puzzle


class Grids(NamedTuple):
    """Plain puzzles of one size."""

    digits: Bytes  # (n, cells)
    size: int
    coding: NumberCoding | None = None  # if they were given as an array

    def shaped(self, digits: Bytes) -> Bytes:
        """Other grids as uint8: in the shape of the given array, one-hot if that was."""
        if self.coding is None:
            return digits
        return replace(self.coding, dtype=np.dtype(np.uint8)).write(digits)


def frame_of(grids: Any) -> Frame:
    """A table with its columns' roles; or a column, as the puzzles of a frame."""
    if not is_table(grids):
        return Frame({"puzzle": _stacked(as_column(grids))}, ("puzzle",))
    columns = columns_of(grids)
    roles = find_roles(columns, ReadOptions())
    frame = roles.frame(list(columns.values()))
    are_plain = are_free_of_rules(frame, roles, len(grids))
    if not are_plain.all():
        raise InputError(
            f"puzzle {are_plain.argmin()} is more than its givens, as its row has rules or a "
            "definition; use solve_many, or pass the puzzles' column alone"
        )
    return frame


def _stacked(column: Column) -> Column:
    """A list of rows of numbers is an array."""
    if isinstance(column, list) and column and set(map(type, column)) <= {list, tuple, np.ndarray}:
        try:
            array = np.asarray(column)
        except ValueError:  # the rows differ, and the odd one will be named
            return column
        return array if array.dtype.kind in "biuf" else column
    return column


def read_array(puzzles: Any) -> Grids:
    """The digits of an array, of a column of strings or lists, or of a table's puzzles."""
    return read_puzzles(frame_of(puzzles))


def read_puzzles(frame: Frame) -> Grids:
    source = frame.columns[frame.puzzle[0]]
    is_array = isinstance(source, np.ndarray) and source.dtype.kind not in "OSUT"
    if is_array and len(frame.puzzle) == 1:
        return _read_numbers(source)
    column = grid_column(frame, frame.puzzle)
    coding = coding_of(column)
    if coding:
        size, (digits, fits) = coding.size, coding.read(column)
    else:
        size = _puzzle_at(frame, 0).size if len(source) else 9
        digits, fits = np.zeros((len(source), size**2), np.uint8), np.zeros(len(source), np.bool_)
    if isinstance(coding, NumberCoding) and isinstance(column, Numbers):
        refuse_other_one_hots(coding, column)
        _refuse_faults(coding, column, fits)
    for row in np.flatnonzero(~fits).tolist():
        puzzle = _puzzle_at(frame, row)
        if puzzle.size != size:
            raise InputError(f"puzzle {row} is {puzzle.geometry.shape}, among {size}x{size} ones")
        digits[row] = puzzle.givens
    return Grids(digits, size, coding if isinstance(coding, NumberCoding) else None)


def _read_numbers(array: np.ndarray) -> Grids:
    coding = NumberCoding.of(array)
    if coding is None and array.dtype.kind in "iuf":
        raise InputError(f"expected shape {SHAPES}; not {array.shape}")
    if coding is None or (array.dtype.kind == "f" and not coding.classes):
        raise InputError(f"expected an array of integers, or one-hot; not of {array.dtype}")
    column = Numbers.of(array)
    refuse_other_one_hots(coding, column)
    digits, fits = coding.read(column)
    if array.dtype.kind == "i" and array.min(initial=0) < 0:
        row = int(np.argmax((array < 0).reshape(len(array), -1).any(axis=1)))
        raise InputError(f"puzzle {row}, {coding.fault(array[row], is_negative_blank=False)}")
    _refuse_faults(coding, column, fits)
    return Grids(digits, coding.size, coding)


def _refuse_faults(coding: NumberCoding, column: Numbers, fits: np.ndarray) -> None:
    are_faulty = column.present & ~fits
    if are_faulty.any():
        row = int(are_faulty.argmax())
        raise InputError(f"puzzle {row}, {coding.fault(column.array[row])}")


def _puzzle_at(frame: Frame, row: int) -> Puzzle:
    """One row, in any form that a puzzle may take."""
    values = [values_of(frame.columns[name][row : row + 1])[0] for name in frame.puzzle]
    value = values[0] if len(values) == 1 else values
    if isinstance(value, Puzzle):
        value = Entry(value)
    entry = value if isinstance(value, Entry) else read_one(as_field(value), ReadOptions())
    if (puzzle := entry.puzzle) is None:
        raise InputError(f"puzzle {row}: {entry.error}")
    if not puzzle.is_plain:
        raise InputError(f"puzzle {row} is more than its givens, so it fits no array of digits")
    return puzzle


def read_answer_grids(frame: Frame, geometry: Geometry) -> Answers:
    """A frame's stated solutions, or else its only grids. A malformed one is not an error."""
    frame = frame._replace(solution=frame.solution or frame.puzzle)
    source = frame.columns[frame.solution[0]]
    column = grid_column(frame, frame.solution)
    if isinstance(column, Numbers):
        coding = NumberCoding.of(column.array)
        if coding and coding.size == geometry.size:
            _refuse_other_forms(coding, column)
        elif isinstance(source, np.ndarray) and source.dtype.kind in "biuf":
            raise InputError(
                f"the answers have the shape {source.shape}, which is not of {geometry.shape} grids"
            )
    return read_answers(frame, geometry, np.ones(len(source), np.bool_))[0]


def _refuse_other_forms(coding: NumberCoding, answers: Numbers) -> None:
    """Refuse answers that would be wrong in every row only for their form."""
    refuse_other_one_hots(coding, answers)
    if shift := shifted_to_fit(coding, answers).shift:
        digits = f"{1 + shift} to {coding.size + shift}"
        raise InputError(f"the answers' digits are {digits}; pass answers {-shift:+}")
    sample = sample_of(answers)
    _, fits = coding.read(sample)
    if not len(sample) or fits.any():
        return
    if coding.classes:
        axis = 1 if coding.are_classes_first else -1
        plus = " + 1" if coding.classes == coding.size else ""
        raise InputError(
            f"the answers are not one-hot; of scores, pass answers.argmax({axis}){plus}"
        )
    if (sample.array % 1 > 0).any():
        raise InputError("the answers are not whole numbers; pass answers.round()")
