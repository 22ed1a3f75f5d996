"""Named fields, in a table's header or a JSON object: which holds what, and reading one."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from sudoku_cp.errors import InputError
from sudoku_cp.formats.entry import Entry, ReadOptions, amended
from sudoku_cp.formats.line import looks_like_cells
from sudoku_cp.formats.setters import is_variant, read_variant
from sudoku_cp.formats.stream import plain
from sudoku_cp.formats.symbols import Cells, make_entry, with_solution
from sudoku_cp.model.geometry import size_for
from sudoku_cp.model.grid import SYMBOLS

PUZZLE_NAMES = (
    "fpuzzles", "iss", "puzzle", "quiz", "quizzes", "question", "problem", "given", "grid",
    "board", "sudoku", "mission", "input", "clue", "unsolved",
)  # fmt: skip
SOLUTION_NAMES = ("solution", "answer", "solved", "model answer", "prediction")
"""A field with such a name states a solution, whatever it holds."""
LIKELY_SOLUTION_NAMES = ("target", "output", "response", "completion", "label")
"""These do if they hold grids."""
TITLE_NAMES = ("name", "title", "id")


def find_name(names: Iterable[str], wanted: Sequence[str], chosen: str | None = None) -> list[int]:
    """The positions of the names that are one of `wanted`, the most telling first."""
    return list(_positions(tuple(names), (chosen,) if chosen else tuple(wanted)))


@lru_cache(maxsize=64)  # the records of a file mostly have the same keys
def _positions(names: tuple[str, ...], wanted: tuple[str, ...]) -> tuple[int, ...]:
    keys = list(map(_key, names))
    return tuple(at for name in map(_key, wanted) for at, key in enumerate(keys) if key == name)


def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "", plain(name).lower()).removesuffix("s")


def unwrap(field: str) -> str:
    """Undo the ways in which spreadsheets are made to keep digits as text."""
    text = plain(field).strip()
    return text[2:-1] if text.startswith('="') else text.strip("'`\"")


def holds_puzzle(field: str, options: ReadOptions) -> bool:
    """Whether a field is meant as a puzzle, perhaps a faulty one."""
    text = unwrap(field)
    if len(text) < 16:
        return False
    cells = re.sub(r"""[\s,;|/+\[\]"']""", "", text[:20_000])
    return (
        looks_like_cells(cells, options)
        or looks_like_cells(text.split(), options)
        or is_variant(text)
    )


def read_field(field: str, options: ReadOptions, stated: Cells | None = None) -> Entry:
    """The one puzzle in a field, in any form that a whole input may take."""
    from sudoku_cp.formats.reading import read_one  # a field is an input in its own right

    text = unwrap(field)
    if not text:
        raise InputError("the puzzle field is empty")
    if is_variant(text):
        return with_solution(read_variant(text, options), stated)
    if not re.search(r"[\s,;|/:\[]", text) or re.fullmatch(r"[0-9],[0-9]+E\+[0-9]+", text):
        return make_entry(text, options, stated)
    entry = read_one(text, options)
    if entry.error:
        raise InputError(entry.error)
    return with_solution(amended(entry, line=None), stated)


def own_options(text: str, options: ReadOptions) -> ReadOptions:
    """Our own records are always in our own alphabet, whichever symbols they happen to use."""
    size = size_for(len(text))
    if size is None or size >= len(SYMBOLS) or " " in text or options.size not in (None, size):
        return options
    return replace(options, symbols=SYMBOLS[1 : size + 1])
