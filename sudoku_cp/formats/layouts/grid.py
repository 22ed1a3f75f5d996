"""Rows of cells to records. A grid has as many rows as cells in a row; none is ever pooled."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from string import ascii_uppercase
from typing import NamedTuple

from sudoku_cp.errors import InputError
from sudoku_cp.formats.entry import ReadOptions
from sudoku_cp.formats.layouts.games import without_entries
from sudoku_cp.formats.layouts.symbols import commonest, is_blank, joined
from sudoku_cp.formats.layouts.unread import is_map, rule_in_map
from sudoku_cp.formats.records import Aside, Board, Cells, Fault, Record, left_out
from sudoku_cp.model.geometry import MAX_SIZE, MIN_SIZE, size_for


class Row(NamedTuple):
    line: int
    cells: Cells
    raw: bytes = b""


def is_low(cells: Cells) -> bool:
    """Whether 16, 25, 36, ... cells have only the digits of a 4x4, 5x5, 6x6, ... puzzle."""
    size = size_for(len(cells))
    return bool(size) and all(c in "123456789"[:size] or is_blank(c) for c in set(cells))


def is_small_puzzle(cells: Cells) -> bool:
    """Whether a row repeats low digits, as no row of a large grid does."""
    if not is_low(cells):
        return False
    filled = [cell for cell in cells if not is_blank(cell)]
    return len(set(filled)) < len(filled)


def read_rows(
    rows: Sequence[Row], options: ReadOptions, blank: Board = Board(""), among_lines: bool = False
) -> Iterator[Record | Aside]:
    """The grids in a run of rows, each made from `blank`, and the puzzles that take a row each.

    Among such puzzles, rows that make no grid are broken puzzles, one each.
    """
    try:
        may_be_small = not blank.annotations and options.kind != "grid"
        widths = set(map(_width, rows))
        small = {width for width in widths if may_be_small and _are_small(rows, width, options)}
    except InputError as error:
        yield Record(Fault(str(error)), rows[0].line)
        return
    for are_small, group in groupby(rows, lambda row: _width(row) in small):
        run = list(group)
        parts = [[row] for row in run] if are_small else _parts(run)
        for part, following in pairwise([*parts, []]):
            body = without_labels(part)
            size = options.size or commonest(map(_width, body))
            if MIN_SIZE <= size <= MAX_SIZE and len(body) % size == 0:
                for top in range(0, len(body), size):
                    yield _grid(body[top : top + size], size, blank)
            elif len(part) == 1 and _is_whole(following):  # a number, as a title
                yield left_out(part[0].line, "".join(part[0].cells))
            elif len(part) < MIN_SIZE or small or among_lines:
                for row in part:
                    yield Record(Board(joined(row.cells)), row.line, row.raw or None)
            else:
                yield _grid(body, size, blank)


def _width(row: Row) -> int:
    return len(row.cells)


def _is_whole(rows: Sequence[Row]) -> bool:
    """Whether there are just enough rows for one grid, or for several."""
    if len(rows) < MIN_SIZE:
        return False
    width = _width(rows[0])
    return width >= MIN_SIZE and len(rows) % width == 0


def _are_small(rows: Sequence[Row], width: int, options: ReadOptions) -> bool:
    """Sixteen cells may be a 4x4 puzzle or a row of a 16x16. The values decide, if they can."""
    if not (size := size_for(width)):
        return False
    if options.size or width > MAX_SIZE:
        return options.size != width
    alike = [row.cells for row in rows if _width(row) == width]
    low, sure = sum(map(is_low, alike)), sum(map(is_small_puzzle, alike))
    if len(alike) % width:
        return 2 * low >= len(alike)
    if low < len(alike) or sure:
        return low == len(alike) or 2 * sure > len(alike)
    raise InputError(
        f"{len(alike)} lines of {width} cells may be {size}x{size} puzzles or the rows of a "
        f"{width}x{width} grid; say which with --size {size} or --size {width}"
    )


def _parts(rows: list[Row]) -> list[list[Row]]:
    """Part whole grids from rows of other widths, unless one differs by a mere slip or a label."""
    runs = [list(run) for _, run in groupby(rows, _width)]
    if any(abs(_width(one[0]) - _width(other[0])) == 1 for one, other in pairwise(runs)):
        return [rows]
    parts = runs[:1]
    for earlier, run in pairwise(runs):
        if _is_whole(earlier) or _is_whole(run):
            parts.append([])
        parts[-1] = parts[-1] + run
    return parts


def without_labels(rows: Sequence[Row]) -> Sequence[Row]:
    """Drop a row of column labels and a column of row labels, where there is one over."""
    if len(rows) < MIN_SIZE:
        return rows
    width, body = commonest(map(_width, rows)), rows[1:]
    top = [cell for cell in rows[0].cells if cell]
    is_headed = not top or _is_counting(top) or _is_counting(top[1:])
    is_sided = _is_counting([row.cells[0] if row.cells else "" for row in body])
    has_corner = len(top) < width or not top or not top[0].isalnum() or len(top[0]) > 2
    if is_headed and len(body) == width:
        return body
    labelled = body if is_headed and has_corner and len(body) == width - 1 else rows
    if is_sided and len(labelled) == width - 1:
        return [row._replace(cells=row.cells[1:]) for row in labelled]
    return rows


def _is_counting(cells: Sequence[str]) -> bool:
    """1 2 3, 0 1 2, c1 c2 c3, A B C, or the same with no I."""
    bare = [re.sub(r"^[A-Za-z ]+(?=[0-9])|[.:)]$", "", cell).upper() for cell in cells]
    numbers = [str(number) for number in range(len(bare) + 2)]
    orders = (numbers, list(ascii_uppercase), list(ascii_uppercase.replace("I", "")))
    return len(bare) >= 3 and any(bare == o[k : k + len(bare)] for o in orders for k in (0, 1, 2))


def _grid(rows: Sequence[Row], size: int, blank: Board) -> Record | Aside:
    for number, row in enumerate(rows):
        if _width(row) != size:
            message = f"row {number % max(size, 1) + 1} has {_width(row)} cells, expected {size}"
            return Record(Fault(message), row.line, waits=True)
    first = rows[0].line
    if len(rows) != size:
        message = f"the grid {'ends after' if len(rows) < size else 'has'} {len(rows)} rows"
        return Record(Fault(f"{message}, expected {size}"), first, waits=True)
    cells, warnings = without_entries(joined([cell for row in rows for cell in row.cells]))
    if is_map(cells):
        return map_aside(cells, first)
    board = blank._replace(cells=cells, row_lines=[row.line for row in rows])
    text = b"".join(row.raw for row in rows) or None
    return Record(board, first, text, warnings=warnings, waits=True)


def map_aside(cells: Cells, line: int) -> Aside:
    rule = rule_in_map(cells)
    return Aside(line, None if rule else f"the grid on line {line} only numbers the boxes", rule)
