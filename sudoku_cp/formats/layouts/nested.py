"""A puzzle as a list: of cells, of rows, or of triples. A cell or a row may be an object."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from sudoku_cp.formats.entry import ReadOptions
from sudoku_cp.formats.layouts import triples
from sudoku_cp.formats.layouts.games import only_givens
from sudoku_cp.formats.layouts.grid import Row, is_small_puzzle, read_rows
from sudoku_cp.formats.layouts.pencilmarks import is_run
from sudoku_cp.formats.layouts.symbols import cell_text, commonest, is_blank
from sudoku_cp.formats.records import Aside, Board, Cells, Record
from sudoku_cp.model.geometry import MAX_SIZE, MIN_SIZE

VALUE_NAMES = ("value", "val", "v", "digit", "d", "number", "num", "text", "content")
_LEAST_NUMBER = 10**3  # a smaller one is a cell, perhaps out of range
_FLAG = re.compile(
    r"(?i)(?:is_?)?(?:(given|fixed|locked|clue|initial|original|pre\w+|read_?only)"
    r"|editable|mutable|entered|user\w*)"
)
"""The name of a field that says that a cell is a given, or else that it is not."""


def read_list(items: list[Any], line: int, options: ReadOptions) -> list[Record | Aside] | None:
    """What a list of cells or of rows lays out, or None if it is a set of records."""
    if len(items) < MIN_SIZE or getattr(items, "is_set", False):
        return None
    if cells := _cells(items):
        found: list[Record | Aside] = [Record(Board(cells), line, waits=True)]
    elif rows := _rows(items, getattr(items, "lines", [line] * len(items))):
        found = list(read_rows(rows, options))
    else:
        return None
    first = items[0][0] if isinstance(items[0], list) and items[0] else items[0]
    if not isinstance(first, dict):
        return found
    flat = [cell for item in items for cell in (item if isinstance(item, list) else [item])]
    flags = [_is_given(cell) for cell in flat]
    if set(flags) == {None} or len(found) > 1 or not isinstance(found[0], Record):
        return found
    are_given = [True not in flags if flag is None else flag for flag in flags]
    return [only_givens(_cells(flat) or [], are_given)._replace(line=line)]


def as_row(value: object) -> Cells | None:
    if isinstance(value, list) and MIN_SIZE <= len(value) <= MAX_SIZE:
        return None if isinstance(value[0], dict) else _cells(value)
    return None


def any_cells(value: object) -> Cells | None:
    """A value as the cells of a stated solution, however malformed."""
    if isinstance(value, dict):
        return any_cells(_longest(value))
    if not isinstance(value, list):
        return None if value is None else str(value)
    return _cells(value) or [cell for row in value for cell in _row(row, len(value)) or [str(row)]]


def read_triples(items: object, options: ReadOptions) -> Record | None:
    """The puzzle in a list of [row, column, digit], or of objects that have those three."""
    if not isinstance(items, list) or len(items) < triples.FEWEST_TRIPLES:
        return None
    found = []
    for item in items:
        if isinstance(item, dict) and (digit := _cell(item)) is not None:
            place = [_field(item, names) for names in (triples.ROW_NAMES, triples.COLUMN_NAMES)]
            item = [*place, 0 if is_blank(digit) or _is_given(item) is False else digit]
        is_triple = isinstance(item, list) and len(item) == 3
        if not is_triple or not all(re.fullmatch("[0-9]{1,2}", str(n)) for n in item):
            return None
        found.append(list(map(int, item)))
    return triples.from_triples(found, options)


def is_foreign(grid: list[Any]) -> bool:
    """Whether rows of objects say what is given in another way than f-puzzles does."""
    cells = [
        cell for row in grid if isinstance(row, list) for cell in row if isinstance(cell, dict)
    ]
    keys = {key for cell in cells for key in cell} - {"value", "given"}
    has_own_names = any(key.lower() in VALUE_NAMES or _FLAG.fullmatch(key) for key in keys)
    return has_own_names or all("value" in cell and "given" not in cell for cell in cells)


def _field(item: Mapping[str, Any], names: Sequence[str]) -> Any:
    fields = {key.lower(): value for key, value in item.items()}
    return next((fields[name] for name in names if name in fields), None)


def _longest(item: Mapping[str, Any]) -> Any:
    return max(item.values(), key=lambda value: len(str(value)), default=None)


def _is_given(cell: object) -> bool | None:
    if not isinstance(cell, dict):
        return None
    for key, value in cell.items():
        if flag := _FLAG.fullmatch(key):
            return bool(flag[1]) == (str(value).lower() in ("true", "1", "yes"))
    return None


def _cell(item: object) -> str | None:
    """The item as a cell: a short value, a run of candidates, or an object with such a value."""
    if type(item) is int and item < _LEAST_NUMBER:
        return str(item)
    if isinstance(item, dict):
        is_named = any(key.lower() in VALUE_NAMES for key in item)
        if not is_named and len(str(_longest(item))) > len("False"):
            return None
        item = (
            _longest(item)
            if len(item) == 1 and _is_given(item) is None
            else _field(item, VALUE_NAMES)
        )
    text = cell_text(item)
    is_cell = len(text) <= 3 or is_run(text) or is_blank(text)
    return text if is_cell and not isinstance(item, list | dict) else None


def _cells(items: list[Any]) -> list[str] | None:
    """The items as cells, if most are, and none could be a row or a puzzle."""
    if set(map(type, items)) == {int} and max(items) < _LEAST_NUMBER:
        return list(map(str, items))
    cells: list[str] = []
    odd = 0
    for item in items:
        if (cell := _cell(item)) is None:
            if isinstance(item, list | dict) or len(str(item)) >= MIN_SIZE**2:
                return None
            cell, odd = str(item), odd + 1
        cells.append(cell)
    return cells if 2 * odd <= len(cells) else None


def _rows(items: list[Any], lines: Sequence[int]) -> list[Row] | None:
    rows = []
    for item, line in zip(items, lines, strict=True):
        if (cells := _row(item, len(items))) is None or len(cells) > MAX_SIZE + 1:
            return None
        rows.append(Row(line, cells))
    return rows if commonest(len(row.cells) for row in rows) >= MIN_SIZE else None


def _row(item: object, size: int) -> Cells | None:
    """The item as one of `size` rows, or None if it is more than that."""
    if isinstance(item, list):
        return _cells(item)
    if isinstance(item, dict):  # such as <row n="1">53..7....</row>
        cells = _row(_longest(item), size)
        return cells if cells and len(cells) == size and not is_small_puzzle(cells) else None
    text = "" if item is None else str(item)
    marks = [mark for mark in ",;\t" if text.count(mark) >= MIN_SIZE - 1]
    if len(marks) > 1 or re.search(r"[/\n\]}]\W*\w", text):
        return None
    if marks or text.count("|") == size - 1:
        return _cells(text.strip("[](){}").split(marks[0] if marks else "|"))
    words = text.replace("|", " ").split()
    if len(words) >= min(size, 9) and (cells := _cells(words)):
        return cells
    return [cell.strip() for cell in text] if len(text) == size else "".join(words)
