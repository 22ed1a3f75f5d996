"""Puzzles in an xlsx workbook."""

import io
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any

from sudoku_cp.errors import InputError
from sudoku_cp.formats.columns import find_columns
from sudoku_cp.formats.entry import Entry, ReadOptions, attempt
from sudoku_cp.formats.grid import CutRow
from sudoku_cp.formats.limits import (
    MAX_RECORD_BYTES,
    MAX_WORKBOOK_BYTES,
    MAX_WORKBOOK_EXPANSION,
)
from sudoku_cp.formats.rows import cell_text
from sudoku_cp.formats.sheet import read_sheet
from sudoku_cp.formats.stream import plain
from sudoku_cp.model.geometry import MAX_SIZE

MOST_SHEET_ROWS = 500
"""How many rows and columns a sheet with a grid on it, and no table, may use."""


def read_workbook(data: bytes, options: ReadOptions) -> Iterator[Entry]:
    """Each sheet of an xlsx workbook holds a table of puzzles, a grid, or neither."""
    for rows in _sheets(data):
        head = list(islice(rows, MOST_SHEET_ROWS))
        if columns := find_columns([row.cells for row in head[:40]], options):
            for row in chain(head[0 if columns.header is None else columns.header + 1 :], rows):
                yield attempt(partial(columns.read, row.cells, options), row.line)
        elif len(head) == MOST_SHEET_ROWS:
            yield Entry(
                error="the sheet is neither a table of puzzles nor a grid", line=head[0].line
            )
        elif head:
            yield from read_sheet(_matrix(head), options, open_ended=True)


def _matrix(rows: Sequence[CutRow]) -> list[CutRow]:
    """The rows with the empty ones put back, and far margins cut to what a grid could use."""
    by_line = {row.line or 0: row.cells for row in rows}
    left = max(0, min(next(k for k, c in enumerate(row.cells) if c) for row in rows) - MAX_SIZE)
    width = max(len(row.cells) for row in rows) - left
    lines = range(max(1, min(by_line) - MAX_SIZE), max(by_line) + 1)
    if max(width, len(lines)) > MOST_SHEET_ROWS:
        raise InputError(
            f"the sheet's cells are spread over more than {MOST_SHEET_ROWS} rows or columns"
        )
    return [
        CutRow(n, [*map(plain, by_line.get(n, [])[left:]), *[""] * width][:width]) for n in lines
    ]


def _sheets(data: bytes) -> Iterator[Iterator[CutRow]]:
    import openpyxl

    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
        if not any(part.filename.startswith("xl/") for part in parts):
            raise InputError(
                "binary file (a zip archive that is no xlsx workbook); unpack it first"
            )
        swollen = (
            p.file_size > max(MAX_RECORD_BYTES, MAX_WORKBOOK_EXPANSION * p.compress_size)
            for p in parts
        )
        if any(swollen) or sum(part.file_size for part in parts) > MAX_WORKBOOK_BYTES:
            raise InputError(
                f"the workbook unpacks past the limit of {MAX_WORKBOOK_EXPANSION} times its size "
                f"or {MAX_WORKBOOK_BYTES // 2**20} MiB"
            )
        with warnings.catch_warnings(action="ignore"):
            sheets = openpyxl.load_workbook(
                io.BytesIO(data), read_only=True, data_only=True
            ).worksheets
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise InputError(f"the workbook is damaged: {error!r:.100}") from None
    return map(_sheet_rows, sheets)


def _sheet_rows(sheet: Any) -> Iterator[CutRow]:
    try:
        sheet.reset_dimensions()
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            if values and any(cells := [cell_text(value) for value in values]):
                yield CutRow(number, cells)
    except Exception as error:
        raise InputError(f"the workbook is damaged: {error!r:.100}") from None
