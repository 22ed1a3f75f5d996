"""Cells as written to digits: blanks, alphabets and pencilmarks."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from string import ascii_uppercase, digits
from typing import TypeAlias

from sudoku_cp.errors import InputError
from sudoku_cp.formats.entry import Entry, PlacedError, ReadOptions, amended
from sudoku_cp.formats.stream import plain
from sudoku_cp.model.geometry import Box, Geometry, size_for
from sudoku_cp.model.grid import SYMBOLS, Grid, read_cells
from sudoku_cp.model.puzzle import Puzzle

Cells: TypeAlias = Sequence[str]
"""A string of one-character cells, or a list of cells of any width."""
Alphabet: TypeAlias = Mapping[str, int]

BLANKS = ".0_-*?xX"
BLANK_WORDS = ("", "-1", "00", "..", "--", "__", "null", "none", "nil", "nan", "na", "undefined")
_BLANK = {blank.upper(): 0 for blank in (*BLANKS, *BLANK_WORDS)}

BARE_CLASSIC = re.compile(r"[0-9.]{81}")

ANNOTATION = re.compile(r"(?<!\S)@(box|r[0-9]+c[0-9]+)=(\S*)")
"""What our own line and grid forms add to the givens, as in `@box=3x2 @r1c1=1/2/5`."""


def make_entry(
    cells: Cells,
    options: ReadOptions,
    stated: Cells | None = None,
    *,
    annotations: str = "",
    box: Box | None = None,
    expected: int | None = None,
) -> Entry:
    """The entry for one record's cells. `expected` is the cell count of its neighbours."""
    marks = _pencilmarks(cells, options)
    size = size_for(len(marks or cells))
    if size is None or size != (options.size or size):
        raise InputError(_miscount(cells, options, expected))
    geometry = Geometry.of(size)
    limits: dict[str, Sequence[int]] = {}
    if marks:
        givens, alphabet = [0] * size**2, _alphabet(SYMBOLS[1 : size + 1])
        limits = {name: [*map(int, mark)] for name, mark in zip(geometry.cells, marks, strict=True)}
    else:
        givens, alphabet = _map(cells, size, options, stated)
    for key, value in ANNOTATION.findall(annotations):
        if key == "box":
            box = value
        elif re.fullmatch(r"[0-9/]{0,200}", value):
            limits[key] = [int(digit) for digit in value.split("/") if digit]
        else:
            raise InputError(f"@{key} must list digits, as in @{key}=1/2/5")
    puzzle = Puzzle(Grid(tuple(givens), geometry), box=options.box or box, candidates=limits)
    return with_solution(Entry(puzzle), stated, alphabet)


def with_solution(entry: Entry, stated: Cells | None, alphabet: Alphabet | None = None) -> Entry:
    """Add a stated solution. One that cannot be read is noted; the puzzle still stands."""
    if entry.puzzle is None or not stated:
        return entry
    geometry = entry.puzzle.geometry
    if not geometry.is_usual:
        try:
            return amended(entry, solution=Grid(read_cells(stated, geometry), geometry))
        except InputError as error:
            return amended(entry, solution=None, solution_error=str(error))
    size = entry.puzzle.size
    cells = _solution_cells(stated, size)
    try:
        if len(cells) != size**2:
            raise InputError(f"{len(cells)} cells, expected {size**2}")
        known = alphabet or {}
        found = [known[cell] if cell in known else known.get(cell.upper(), -1) for cell in cells]
        if -1 in found:
            found, _ = _map(cells, size, ReadOptions(), None)
    except InputError as error:
        return amended(entry, solution=None, solution_error=str(error))
    return amended(entry, solution=Grid(tuple(found), entry.puzzle.geometry), solution_error=None)


def _solution_cells(stated: Cells, size: int) -> Cells:
    """Any layout will do, since the grid is checked afterwards."""
    if not isinstance(stated, str) or stated.isalnum():
        return stated
    text = re.sub(r"(?m)^[-+=|: ]+$", "", plain(stated).replace("\\n", "\n").replace("\r", ""))
    tokens = re.findall(r"""[^\s,;|/\[\](){}"'`]+""", text.removeprefix("="))
    return tokens if len(tokens) == size**2 else "".join(tokens)


def has_blank(cells: Cells) -> bool:
    if len(cells) > 81:  # in large alphabets 0 and X may be values; then they are no more frequent
        return any(c in "._-*?" for c in cells) or cells.count("0") ** 2 > len(cells)
    return any(cell.upper() in _BLANK for cell in cells)


def _miscount(cells: Cells, options: ReadOptions, expected: int | None) -> str:
    if isinstance(cells, str) and re.fullmatch(r"[0-9]([.,][0-9]+)?[eE]\+?[0-9]+", cells):
        return (
            "the puzzle is a number in scientific notation: a spreadsheet rounded its digits away"
        )
    count = len(cells)
    usual = min((16, 36, 81, 144, 256, 625, 729, 1296, 2401, 4096), key=lambda n: abs(n - count))
    wanted = (
        options.size**2
        if options.size
        else expected or (81 if count < 110 and abs(usual - count) > 2 else usual)
    )
    lost = (
        wanted - 15 < count < wanted
        and isinstance(cells, str)
        and cells.isdigit()
        and cells[0] != "0"
    )
    return f"{count} cells, expected {wanted}" + (" (were leading zeros dropped?)" if lost else "")


def _pencilmarks(cells: Cells, options: ReadOptions) -> list[str] | None:
    """Each cell's candidates, if the record lists them: nine places a cell, or runs of digits."""
    if options.symbols not in (None, SYMBOLS[1:10]):
        return None
    if len(cells) == 729 and options.size != 27:
        strays = [at for at, c in enumerate(cells) if c != str(at % 9 + 1) and c not in BLANKS]
        marks = [
            "".join(c for c in cells[at : at + 9] if c not in BLANKS) for at in range(0, 729, 9)
        ]
        if not strays and any(marks):
            return marks
        if strays and (options.size == 9 or all(c in BLANKS or c in digits for c in cells)):
            raise PlacedError(
                f"pencilmarks have {strays[0] % 9 + 1} or a blank at character {strays[0] + 1}, "
                f"not {cells[strays[0]]!r}; for a 27x27 grid, say --size 27"
            )
    elif not isinstance(cells, str) and len(cells) <= 81:
        runs = [cell for cell in cells if len(cell) > 1]
        if len(runs) > 1 and all(
            re.fullmatch("[1-9]+", c) and len(set(c)) == len(c) for c in cells
        ):
            return list(cells)
    return None


@cache
def _alphabet(symbols: Sequence[str]) -> Alphabet:
    values = {symbol: value for value, symbol in enumerate(symbols, 1)}
    return _BLANK | {symbol.upper(): value for symbol, value in values.items()} | values


@cache
def _numbers(size: int, first: int) -> Alphabet:
    values = range(first, first + size)
    return {**_alphabet(tuple(f"{v:02}" for v in values)), **_alphabet(tuple(map(str, values)))}


def _alphabets(cells: Cells, used: set[str], size: int) -> dict[str, Alphabet]:
    """The alphabets that a grid of this size may be written in, by name, the likeliest first."""
    if size <= 9:
        return {f"1-{size}": _numbers(size, 1)}
    other_blank = not used.isdisjoint([*"._-*?", "", "-1"])
    if size > 36 or any(len(cell) == 2 and cell.isdigit() for cell in used):
        first = 0 if other_blank and "0" in used and str(size) not in used else 1
        return {f"{first}-{first + size - 1}": _numbers(size, first)}
    if "0" in used:  # a value only if something else is the blank, or if the grid is full
        from_zero = other_blank or list(cells).count("0") == size == len(used)
    else:
        from_zero = isinstance(cells, str) or not used.isdisjoint(ascii_uppercase)
    orders = [SYMBOLS[1:], *([digits + ascii_uppercase] if from_zero else []), ascii_uppercase]
    if from_zero and "0" in used and SYMBOLS[min(size, 35)] not in used:
        del orders[0]
    return {f"{o[0]}-{o[size - 1]}": _alphabet(o[:size]) for o in orders if len(o) >= size} or {
        f"1-{size}": _numbers(size, 1)
    }


def _map(
    cells: Cells, size: int, options: ReadOptions, stated: Cells | None
) -> tuple[list[int], Alphabet]:
    if options.symbols and not (size > 9 and any(len(cell) > 1 for cell in cells)):
        alphabets = {options.symbols: _alphabet(options.symbols)}
        cells = [cell if cell in options.symbols else cell.upper() for cell in cells]
    else:
        cells = (
            cells.upper()
            if isinstance(cells, str) and cells.isascii()
            else [c.upper() for c in cells]
        )
        alphabets = _alphabets(cells, set(cells), size)
    used = set(cells)
    fitting = {name: a for name, a in alphabets.items() if used <= a.keys()}
    if not fitting:
        closest = min(alphabets.values(), key=lambda a: sum(cell not in a for cell in cells))
        raise _unknown(cells, next(at for at, c in enumerate(cells) if c not in closest), size)
    if len(fitting) > 1 and stated:
        whole = {cell.upper() for cell in _solution_cells(stated, size)}
        fitting = {name: a for name, a in fitting.items() if all(map(a.get, whole))} or fitting
    first, *others = fitting.values()
    if any(other[cell] != first[cell] for other in others for cell in used):
        raise InputError(
            f"ambiguous alphabet: the symbols fit {' and '.join(fitting)}; name them with --symbols"
        )
    return [first[cell] for cell in cells], first


def _unknown(cells: Cells, at: int, size: int) -> PlacedError:
    cell, where = cells[at], f"row {at // size + 1}, column {at % size + 1}"
    if re.fullmatch(r"-?[0-9]+", cell):
        return PlacedError(
            f"value {cell:.20} in {where} is out of range for a {size}x{size} grid", cell=at
        )
    hint = "; --symbols names another alphabet" if sum(map(str.isalpha, cells)) > size else ""
    return PlacedError(f"unknown symbol {cell!r:.20} at cell {at + 1} ({where}){hint}", cell=at)
