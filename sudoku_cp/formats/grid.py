"""Rows of cells to entries. A grid has as many rows as cells in a row; none is ever pooled."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from string import ascii_uppercase
from typing import NamedTuple

from sudoku_cp.errors import InputError
from sudoku_cp.formats.entry import Entry, PlacedError, ReadOptions, amended, attempt
from sudoku_cp.formats.rows import commonest
from sudoku_cp.formats.symbols import BLANK_WORDS, BLANKS, make_entry
from sudoku_cp.model.geometry import MAX_SIZE, MIN_SIZE, size_for
from sudoku_cp.model.grid import Grid


class CutRow(NamedTuple):
    line: int | None
    cells: Sequence[str]
    raw: bytes | None = None


def read_rows(
    rows: Sequence[CutRow],
    options: ReadOptions,
    annotations: str = "",
    box_width: int | None = None,
) -> Iterator[Entry]:
    """The grids in a run of rows; or, if each row is a small puzzle, those."""
    width = commonest(len(row.cells) for row in rows)
    try:
        small = not annotations and _are_small_puzzles(rows, width, options)
    except InputError as error:
        yield Entry(error=str(error), line=rows[0].line)
        return
    if small:
        for line, cells, raw in rows:
            read = partial(make_entry, cells, options, expected=width)
            yield attempt(read, line, raw)
        return
    rows = without_labels(rows)
    size = options.size or commonest(len(row.cells) for row in rows)
    if not MIN_SIZE <= size <= MAX_SIZE or len(rows) % size:
        yield attempt(partial(_read_grid, rows, size, options, "", None), rows[0].line)
        return
    for start in range(0, len(rows), size):
        part = rows[start : start + size]
        text = b"".join(row.raw or b"" for row in part) or None
        yield attempt(
            partial(_read_grid, part, size, options, annotations, box_width), part[0].line, text
        )


def is_small_puzzle(cells: Sequence[str]) -> bool:
    """Whether a row of 16, 25, 36, ... cells repeats low digits, as no row of a large grid does."""
    return _is_low(cells) and len(set(filled := _filled(cells))) < len(filled)


def _are_small_puzzles(rows: Sequence[CutRow], width: int, options: ReadOptions) -> bool:
    """Sixteen cells may be a 4x4 puzzle or a row of a 16x16. The values decide, if they can."""
    small = size_for(width)
    if small is None:
        return False
    if options.size or width > MAX_SIZE:
        return options.size != width
    low = sum(_is_low(row.cells) for row in rows)
    if len(rows) % width:
        return len(rows) == 1 or 2 * low > len(rows)
    if low < len(rows):
        return 2 * sum(is_small_puzzle(row.cells) for row in rows) > len(rows)
    if any(is_small_puzzle(row.cells) for row in rows):
        return True
    raise InputError(
        f"{len(rows)} lines of {width} cells may be {small}x{small} puzzles or the rows of a "
        f"{width}x{width} grid; say which with --size {small} or --size {width}"
    )


def _filled(cells: Sequence[str]) -> list[str]:
    return [cell for cell in cells if cell not in BLANKS and cell.lower() not in BLANK_WORDS]


def _is_low(cells: Sequence[str]) -> bool:
    size = size_for(len(cells))
    return bool(size) and set(_filled(cells)) <= set("123456789"[:size])


def without_labels(rows: Sequence[CutRow]) -> Sequence[CutRow]:
    """Drop a title, a row of column labels and a column of row labels, where there is one over."""
    if len(rows) < MIN_SIZE:
        return rows
    width = commonest(len(row.cells) for row in rows)
    top = [cell for cell in rows[0].cells if cell]
    headed = not top or _is_counting(top) or _is_counting(top[1:])
    body = rows[1:]
    sided = _is_counting([row.cells[0] if row.cells else "" for row in body])
    if (
        headed
        and sided
        and len(body) == width - 1
        and (len(top) < width or not top[0].isalnum() or len(top[0]) > 2)
    ):
        return [row._replace(cells=row.cells[1:]) for row in body]
    if len(body) == width and (headed or abs(len(rows[0].cells) - width) > 1):
        return body
    if sided and len(rows) == width - 1:
        return [row._replace(cells=row.cells[1:]) for row in rows]
    return rows


def _is_counting(cells: Sequence[str]) -> bool:
    """1 2 3, 0 1 2, c1 c2 c3, A B C, or the same with no I."""
    bare = [re.sub(r"^[A-Za-z ]+(?=[0-9])|[.:)]$", "", cell).upper() for cell in cells]
    numbers = [str(number) for number in range(len(bare) + 2)]
    orders = (numbers, list(ascii_uppercase), list(ascii_uppercase.replace("I", "")))
    return len(bare) >= 3 and any(bare == o[k : k + len(bare)] for o in orders for k in (0, 1, 2))


def _read_grid(
    rows: Sequence[CutRow], size: int, options: ReadOptions, annotations: str, box_width: int | None
) -> Entry:
    if len(rows) == 1:
        make_entry(rows[0].cells, options, expected=81)
    for number, row in enumerate(rows):
        if len(row.cells) != size:
            message = f"row {number % max(size, 1) + 1} has {len(row.cells)} cells, expected {size}"
            raise PlacedError(message, line=row.line)
    if len(rows) != size:
        verb = "ends after" if len(rows) < size else "has"
        raise InputError(f"the grid {verb} {len(rows)} rows, expected {size}")
    cells = [cell for row in rows for cell in row.cells]
    box = (size // box_width, box_width) if box_width and size % box_width == 0 else None
    try:
        narrow = all(len(cell) == 1 for cell in cells)
        return make_entry(
            "".join(cells) if narrow else cells, options, annotations=annotations, box=box
        )
    except PlacedError as error:
        raise PlacedError(str(error), line=rows[(error.cell or 0) // size].line) from None


def completes(earlier: Entry, later: Entry) -> bool:
    """Whether the later record is a full grid that keeps the givens of the one before it."""
    puzzle, grid = earlier.puzzle, later.puzzle
    if not puzzle or not grid or earlier.solution or puzzle.size != grid.size:
        return False
    kept = all(given in (0, digit) for given, digit in zip(puzzle.givens, grid.givens, strict=True))
    return kept and all(grid.givens) and any(puzzle.givens) and not all(puzzle.givens)


def _with_grid_as_solution(earlier: Entry, later: Entry) -> Entry:
    grid = later.require()
    text = (earlier._text or b"") + (later._text or b"") or None
    return amended(earlier, solution=Grid(grid.givens, earlier.require().geometry), _text=text)


class Pairer:
    """Holds each grid back until the next shows whether it is the first one's solution."""

    def __init__(self) -> None:
        self._held: Entry | None = None

    def add(self, entry: Entry) -> Iterator[Entry]:
        held, self._held = self._held, entry
        if held and completes(held, entry):
            self._held = None
            yield _with_grid_as_solution(held, entry)
        elif held:
            yield held

    def flush(self) -> Iterator[Entry]:
        held, self._held = self._held, None
        yield from [held] if held else []
