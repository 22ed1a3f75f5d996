"""The solution that an input states, right or wrong."""

import re

from sudoku_cp.errors import InputError
from sudoku_cp.formats.entry import Entry, amended
from sudoku_cp.formats.layouts.symbols import Alphabet, fitting_alphabets, plain, to_digits
from sudoku_cp.formats.records import Cells
from sudoku_cp.model.grid import Grid, read_cells


def with_solution(entry: Entry, stated: Cells | None, alphabet: Alphabet | None = None) -> Entry:
    """Add a stated solution. One that cannot be read is noted; the puzzle still stands."""
    if entry.puzzle is None or not stated:
        return entry
    geometry = entry.puzzle.geometry
    try:
        is_usual = geometry.is_usual
        digits = (
            _digits(stated, geometry.size, alphabet) if is_usual else read_cells(stated, geometry)
        )
    except InputError as error:
        return amended(entry, solution=None, solution_error=str(error))
    return amended(entry, solution=Grid(tuple(digits), geometry), solution_error=None)


def _digits(stated: Cells, size: int, alphabet: Alphabet | None) -> list[int]:
    """In the puzzle's alphabet; or else in its own."""
    cells = solution_cells(stated, size)
    if len(cells) != size**2:
        raise InputError(f"{len(cells)} cells, expected {size**2}")
    if alphabet and -1 not in (digits := to_digits(cells, alphabet)):
        return digits
    return to_digits(cells, next(iter(fitting_alphabets(cells, size, None).values())))


def solution_cells(stated: Cells, size: int) -> Cells:
    """Any layout will do, since the grid is checked afterwards."""
    if not isinstance(stated, str) or stated.isalnum():
        return stated
    text = re.sub(r"(?m)^[-+=|: ]+$", "", plain(stated).replace("\\n", "\n").replace("\r", ""))
    tokens = re.findall(r"""[^\s,;|/\[\](){}"'`]+""", text.removeprefix("="))
    return tokens if len(tokens) == size**2 else "".join(tokens)
