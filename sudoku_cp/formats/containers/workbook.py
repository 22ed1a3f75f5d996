"""An xlsx workbook to records. Each sheet holds a table of puzzles, a grid, or only notes."""

import io
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any

import openpyxl

from sudoku_cp.errors import InputError
from sudoku_cp.formats import limits
from sudoku_cp.formats.containers.columns import find_columns
from sudoku_cp.formats.entry import ReadOptions
from sudoku_cp.formats.layouts.grid import Row
from sudoku_cp.formats.layouts.sheet import read_sheet
from sudoku_cp.formats.layouts.symbols import cell_text, plain
from sudoku_cp.formats.records import Fault, Piece, Record, left_out
from sudoku_cp.model.geometry import MAX_SIZE

MOST_SHEET_ROWS = 500  # and columns, in a sheet with a grid on it and no table


def read_workbook(data: bytes, options: ReadOptions) -> Iterator[Piece]:
    with _opening(), warnings.catch_warnings(action="ignore"):
        _check_parts(zipfile.ZipFile(io.BytesIO(data)).infolist())
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    for rows in map(_rows, book.worksheets):
        head = list(islice(rows, MOST_SHEET_ROWS))
        if columns := find_columns([row.cells for row in head[:40]], options):
            above = head[: columns.header or 0]
            yield from (left_out(row.line, " ".join(row.cells)) for row in above)
            yield from columns.asides(head[0].line)
            body = chain(head[len(above) + (columns.header is not None) :], rows)
            yield from (columns.record(row.cells, row.line) for row in body)
        elif head and (matrix := _matrix(head)):
            yield from read_sheet(matrix, options, is_open=True)
        elif head:
            yield Record(Fault("the sheet is neither a table of puzzles nor a grid"), head[0].line)


def _matrix(rows: Sequence[Row]) -> list[Row]:
    """The rows with the empty ones put back, and far margins cut to what a grid could use."""
    by_line = {row.line: row.cells for row in rows}
    left = max(0, min(next(k for k, c in enumerate(row.cells) if c) for row in rows) - MAX_SIZE)
    width = max(len(row.cells) for row in rows) - left
    lines = range(max(1, min(by_line) - MAX_SIZE), max(by_line) + 1)
    if max(width, len(lines)) >= MOST_SHEET_ROWS:
        return []
    return [Row(n, [*map(plain, by_line.get(n, [])[left:]), *[""] * width][:width]) for n in lines]


def _check_parts(parts: Sequence[zipfile.ZipInfo]) -> None:
    if not any(part.filename.startswith("xl/") for part in parts):
        raise InputError("binary file (a zip archive that is no xlsx workbook); unpack it first")
    times, most = limits.MAX_WORKBOOK_EXPANSION, limits.MAX_WORKBOOK_BYTES
    swollen = (p.file_size > max(limits.MAX_RECORD_BYTES, times * p.compress_size) for p in parts)
    if any(swollen) or sum(part.file_size for part in parts) > most:
        limit = f"{times} times its size or {most // 2**20} MiB"
        raise InputError(f"the workbook unpacks past the limit of {limit}")


def _rows(sheet: Any) -> Iterator[Row]:
    with _opening():
        sheet.reset_dimensions()
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            if any(cells := [cell_text(value) for value in values]):
                yield Row(number, cells)


@contextmanager
def _opening() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise InputError(f"the workbook is damaged: {error!r:.100}") from None
