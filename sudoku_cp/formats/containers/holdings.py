"""What a nested value holds: a puzzle, a full grid, a set of them, or something else."""

from collections.abc import Iterable, Mapping
from typing import Any

from sudoku_cp.formats.containers.roles import GRIDS, Holds, text_holds
from sudoku_cp.formats.entry import ReadOptions
from sudoku_cp.formats.layouts import masks, nested, objects
from sudoku_cp.formats.layouts.grid import is_low
from sudoku_cp.formats.layouts.symbols import cell_text, has_blank
from sudoku_cp.formats.records import Board, Record, Setter
from sudoku_cp.formats.setters.signs import is_definition, is_fpuzzles, is_sudokupad
from sudoku_cp.model.geometry import MAX_SIZE

_ID_DIGITS = 10**15  # a smaller number has too few digits to be a grid


def holding(value: object, options: ReadOptions) -> Holds:
    """What a value surely holds."""
    if type(value) is int and 0 <= value < _ID_DIGITS:
        return Holds.NUMBER if value < 1000 else Holds.OTHER
    if not isinstance(value, dict) and masks.as_mask(value):
        return Holds.MASK
    if isinstance(value, list):
        return _list_holding(value, options)
    if not isinstance(value, dict):
        return text_holds(cell_text(value), options, surely=True)
    if setter_in(value) or "definition" in value:
        return Holds.SET
    return _set_if_any(value.values(), options)


def _list_holding(items: list[Any], options: ReadOptions) -> Holds:
    found = nested.read_list(items, 0, options)
    if found is None:
        return _set_if_any(items, options)
    contents = [piece.content for piece in found if isinstance(piece, Record)]
    if any(isinstance(content, masks.Doubt) for content in contents):
        return Holds.FULL
    grids = [c.cells for c in contents if isinstance(c, Board) and _is_surely_a_grid(c)]
    if not grids:
        return Holds.OTHER
    if len(found) > 1:
        return Holds.SET
    return Holds.PUZZLE if has_blank(grids[0]) else Holds.FULL


def _is_surely_a_grid(board: Board) -> bool:
    """A short flat list may be any numbers, unless they are all low enough."""
    return len(board.cells) > MAX_SIZE or bool(board.row_lines) or is_low(board.cells)


def _set_if_any(inside: Iterable[object], options: ReadOptions) -> Holds:
    return Holds.SET if any(holds_records(item, options) for item in inside) else Holds.OTHER


def holds_records(value: object, options: ReadOptions) -> bool:
    return holding(value, options) in (*GRIDS, Holds.SET)


def setter_in(data: Mapping[str, Any]) -> Setter | None:
    """The object as a puzzle that states its own rules, if it is one."""
    if is_fpuzzles(data) and not objects.is_foreign(data["grid"]):
        return Setter("fpuzzles", data)
    if is_sudokupad(data):
        return Setter("sudokupad", data)
    return Setter("definition", data) if is_definition(data) else None
