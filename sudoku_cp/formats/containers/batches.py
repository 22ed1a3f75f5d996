"""A table whose columns have names and types, as Parquet and NumPy keep one, to blocks.

It comes in batches of rows. A row's number, from 1, stands for its line.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from sudoku_cp.errors import InputError
from sudoku_cp.formats.columns.conventions import refuse_other_one_hots, shifted_to_fit
from sudoku_cp.formats.columns.grids import coding_of, grid_column, packed
from sudoku_cp.formats.columns.numbers import NumberCoding, Numbers
from sudoku_cp.formats.containers.claims import are_free_of_rules, claim_frame
from sudoku_cp.formats.containers.columns import Columns, as_field, named_columns
from sudoku_cp.formats.entry import PlacedError, ReadOptions
from sudoku_cp.formats.frames import Column, Frame, values_of
from sudoku_cp.formats.records import Fault, Piece, Record
from sudoku_cp.model.geometry import MAX_SIZE, MIN_SIZE, Geometry

Batch = Mapping[str, Column]

HEAD_ROWS = 40  # the rows by which the columns are judged, as many as in a delimited table
BATCH_ROWS = 2**13
BATCH_BYTES = 2**22  # wide rows come in smaller batches, so that the memory stays the same


def rows_in_batch(row_bytes: float) -> int:
    return max(1, min(BATCH_ROWS, int(BATCH_BYTES / max(row_bytes, 1))))


def batches_of(columns: Batch) -> Iterator[Batch]:
    for start in range(0, len(next(iter(columns.values()))), BATCH_ROWS):
        yield {name: column[start : start + BATCH_ROWS] for name, column in columns.items()}


def find_roles(batch: Batch, options: ReadOptions) -> Columns:
    """Which column holds what, by the names and the first rows."""
    head = [_as_fields(column[:HEAD_ROWS]) for column in batch.values()]
    return named_columns(list(batch), list(zip(*head, strict=True)), options)


def read_batches(
    batches: Iterable[Batch], options: ReadOptions, columns: Columns | None = None
) -> Iterator[Piece]:
    first, codings = 1, None
    try:
        for batch in batches:
            columns = columns or find_roles(batch, options)
            frame = columns.frame(list(batch.values()))
            codings = codings or _number_codings(frame)
            count = len(frame.columns[frame.puzzle[0]])
            lines = first + np.arange(count)
            yield from _read_batch(frame._replace(codings=codings), lines, columns, options)
            first += count
    except InputError as error:
        raise PlacedError(str(error), line=first if first > 1 else None) from None


def _number_codings(frame: Frame) -> tuple[NumberCoding | None, NumberCoding | None]:
    """Of the puzzles and of the solutions."""
    return _number_coding(frame, frame.puzzle), _number_coding(frame, frame.solution)


def _number_coding(frame: Frame, names: tuple[str, ...]) -> NumberCoding | None:
    column = grid_column(frame, names)
    if not isinstance(column, Numbers):
        return None
    coding = NumberCoding.of(column.array)
    if coding is None:
        return None
    refuse_other_one_hots(coding, column)
    return shifted_to_fit(coding, column)


def _read_batch(
    frame: Frame, lines: np.ndarray, columns: Columns, options: ReadOptions
) -> Iterator[Piece]:
    warnings, done = (*columns.warnings, *_shift_warnings(frame)), 0
    if claimed := claim_frame(frame, lines, _sizes(frame, options)):
        block, plain = claimed
        plain &= are_free_of_rules(frame, columns, len(lines))
        geometry = Geometry.of(block.geometry.size, options.box)
        block = replace(block, geometry=geometry, warnings=warnings)
        for rows in block.runs(plain, margin=0):
            yield from _read_singly(frame, slice(done, rows.start), lines, columns, warnings)
            yield block.take(rows)
            done = rows.stop
    yield from _read_singly(frame, slice(done, len(lines)), lines, columns, warnings)


def _sizes(frame: Frame, options: ReadOptions) -> range:
    if options.symbols and not frame.codings[0]:
        return range(0)
    return range(options.size or MIN_SIZE, (options.size or MAX_SIZE) + 1)


def _shift_warnings(frame: Frame) -> Iterator[str]:
    for role, coding in zip(("puzzles", "solutions"), frame.codings, strict=True):
        if isinstance(coding, NumberCoding) and (shift := coding.shift):
            digits = f"{1 + shift} to {coding.size + shift} as the digits"
            yield f"in the {role}, {shift} was read as the blank and {digits}"


def _read_singly(
    frame: Frame, rows: slice, lines: np.ndarray, columns: Columns, warnings: tuple[str, ...]
) -> Iterator[Record]:
    """As the rows of a delimited table are."""
    if rows.start == rows.stop:
        return
    part = frame.take(rows)
    codings = {part.puzzle: part.codings[0], part.solution: part.codings[1]}
    texts = [_as_fields(column, codings.get((name,))) for name, column in part.columns.items()]
    faults = _faults(part)
    for row, fields in enumerate(zip(*texts, strict=True)):
        record = columns.record(fields, int(lines[rows][row]))
        content = Fault(faults[row]) if row in faults else record.content
        yield record._replace(content=content, warnings=warnings, row=(part, row))


def _faults(frame: Frame) -> dict[int, str]:
    """What is wrong with each puzzle that has the shape of a grid, but other values."""
    column, coding = grid_column(frame, frame.puzzle), frame.codings[0]
    if not isinstance(coding, NumberCoding) or not isinstance(column, Numbers):
        return {}
    if column.array.shape[1:] != coding.shape:
        return {}
    faulty = np.flatnonzero(column.present & ~coding.read(column)[1])
    return {row: coding.fault(column.array[row]) for row in faulty.tolist()}


def _as_fields(column: Column, coding: object = None) -> list[str]:
    """A column as a delimited table would have it. A grid of numbers is a list of its digits."""
    fields = [as_field(value) for value in values_of(column)]
    numbers = packed(column)
    if isinstance(numbers, Numbers) and isinstance(found := coding_of(numbers), NumberCoding):
        known = coding if isinstance(coding, NumberCoding) else shifted_to_fit(found, numbers)
        digits, fits = known.read(numbers)
        for row in np.flatnonzero(fits).tolist():
            fields[row] = json.dumps(digits[row].tolist())
    return fields
