"""The grids in a column of any kind, and a frame with other grids in their place."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sudoku_cp.formats.columns.numbers import NO_DIGIT, NumberCoding, Numbers
from sudoku_cp.formats.columns.texts import Bytes, Flags, TextCoding, Texts
from sudoku_cp.formats.frames import Coding, Column, Frame, is_arrow, values_of
from sudoku_cp.model.puzzle import Puzzle


def packed(column: Column) -> Texts | Numbers | None:
    """A column in one of the two forms that a coding reads, if it has either."""
    if isinstance(column, Texts | Numbers):
        return column
    if is_arrow(column):
        from sudoku_cp.formats.columns.arrow import from_arrow

        return from_arrow(column)
    if isinstance(column, np.ndarray) and column.dtype.kind in "SU":
        return _from_strings(column)
    if isinstance(column, np.ndarray) and column.dtype.kind in "biuf":
        return Numbers.of(column)
    values = values_of(column)
    return Texts.of(values) if str in set(map(type, values)) else _from_sequences(values)


def _from_strings(array: NDArray[Any]) -> Texts | None:
    """A row has one string, or one for each of its cells or rows, which are run together."""
    unit = np.dtype(np.uint8 if array.dtype.kind == "S" else f"{array.dtype.byteorder}u4")
    codes = np.ascontiguousarray(array).view(unit).reshape(len(array), -1 if array.size else 0)
    data = np.minimum(codes, 127).astype(np.uint8) if unit.itemsize > 1 else codes
    starts = np.arange(len(array)) * codes.shape[1]
    lengths = np.strings.str_len(array) if array.ndim == 1 else codes.shape[1]
    return Texts(data.tobytes(), starts, starts + lengths)


def _from_sequences(values: Sequence[Any]) -> Numbers | None:
    """Of rows that are lists or arrays of numbers, those of the commonest shape."""
    arrays = {}
    for row, value in enumerate(values):
        if isinstance(value, Puzzle):  # its array would lack its rules
            continue
        with suppress(ValueError, TypeError):  # it is ragged
            if (array := np.asarray(value)).ndim and array.dtype.kind in "biuf":
                arrays[row] = array
    if not arrays:
        return None
    [(shape, _)] = Counter(array.shape for array in arrays.values()).most_common(1)
    rows = [row for row, array in arrays.items() if array.shape == shape]
    alike = np.array([arrays[row] for row in rows])
    numbers = Numbers(np.zeros((len(values), *shape), alike.dtype), np.zeros(len(values), np.bool_))
    numbers.array[rows], numbers.present[rows] = alike, True
    return numbers


def grid_column(frame: Frame, names: Sequence[str]) -> Texts | Numbers | None:
    """The grids in a frame's column, or in its column for each cell."""
    parts = [packed(frame.columns[name]) for name in names]
    if len(parts) <= 1:
        return parts[0] if parts else None
    cells = [_cells(part) for part in parts if part is not None]
    if len(cells) < len(parts) or any(cell.ndim > 1 for cell in cells):
        return None
    return Numbers.of(np.ascontiguousarray(np.array(cells).T))


def _cells(column: Texts | Numbers) -> NDArray[Any]:
    """The digit of one cell in each row."""
    if isinstance(column, Numbers):
        return column.array
    symbols = np.frombuffer(column.data or b".", np.uint8).take(column.starts, mode="clip")
    is_blank = (column.lengths == 0) | (symbols == ord("."))
    is_digit = (column.lengths == 1) & (symbols - ord("0") <= 9)
    digits = np.where(is_digit, symbols - ord("0"), NO_DIGIT)
    return np.where(is_blank & (column.lengths <= 1), 0, digits)


def coding_of(column: Texts | Numbers | None, known: Coding | None = None) -> Coding | None:
    """A `known` coding of numbers holds for a whole input, whose later rows may not show it."""
    if isinstance(column, Numbers):
        return known if isinstance(known, NumberCoding) else NumberCoding.of(column.array)
    return None if column is None else TextCoding.of(column)


def with_grids(frame: Frame, givens: Bytes, stated: Bytes | None, has_stated: Flags) -> Frame:
    """Each is written as the frame's own were. A row that had no solution keeps what it had."""
    columns = {**frame.columns, **_written(frame.puzzle, frame.codings[0], givens)}
    if stated is not None and has_stated.any():
        for name, column in _written(frame.solution, frame.codings[1], stated).items():
            columns[name] = _chosen(has_stated, column, columns[name])
    for name in (*frame.puzzle, *frame.solution):
        if is_arrow(frame.columns[name]):
            from sudoku_cp.formats.columns.arrow import like

            columns[name] = like(frame.columns[name], columns[name])
    return frame._replace(columns=columns)


def _written(names: Sequence[str], coding: Coding | None, digits: Bytes) -> dict[str, Column]:
    if len(names) != 1:
        return dict(zip(names, digits.T, strict=False))
    return {names[0]: coding.write(digits) if coding else digits}


def _chosen(is_new: Flags, new: Column, old: Column) -> Column:
    if is_new.all():
        return new
    if isinstance(new, np.ndarray) and isinstance(old, np.ndarray) and new.shape == old.shape:
        new[~is_new] = old[~is_new]
        return new
    rows = zip(is_new.tolist(), values_of(new), values_of(old), strict=True)
    return [one if is_chosen else other for is_chosen, one, other in rows]
