"""Which field holds what: one chooser for a table's columns, JSON's keys and XML's tags."""

import re
from collections.abc import Sequence
from enum import Enum
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from sudoku_cp.errors import InputError
from sudoku_cp.formats.entry import ReadOptions
from sudoku_cp.formats.layouts.games import saved_game
from sudoku_cp.formats.layouts.grid import is_low
from sudoku_cp.formats.layouts.line import looks_like_cells
from sudoku_cp.formats.layouts.symbols import BARE_CLASSIC, has_blank, plain
from sudoku_cp.formats.layouts.unread import is_map
from sudoku_cp.formats.records import Board, Fault, Field, Setter
from sudoku_cp.formats.setters.signs import is_variant
from sudoku_cp.model.geometry import MAX_SIZE, MIN_SIZE

PUZZLE_NAMES = (
    "fpuzzles", "iss", "puzzle", "quiz", "quizzes", "question", "problem", "given", "grid",
    "board", "sudoku", "mission", "input", "clue", "unsolved",
)  # fmt: skip
SOLUTION_NAMES = ("solution", "answer", "solved", "model answer", "prediction")
"""A field with such a name states a solution, whatever it holds."""
LIKELY_SOLUTION_NAMES = ("target", "output", "response", "completion", "label")
"""These do if they hold grids."""
TITLE_NAMES = ("name", "title", "id")
OUR_NAMES = {"puzzle", "definition", "status", "solution"}
"""These mark a result that this program wrote. No other field of it is a puzzle or its solution."""

Holds = Enum("Holds", "OTHER NUMBER PUZZLE FULL SET MASK")
"""What is in a field. A puzzle has blanks, a full grid none, a set records, and a mask flags."""
GRIDS = (Holds.PUZZLE, Holds.FULL)
Content: TypeAlias = Board | Field | Setter | Fault


class Roles(NamedTuple):
    """The positions of the fields."""

    puzzle: int | None
    solution: int | None
    name: int | None
    warnings: tuple[str, ...]


@lru_cache(maxsize=64)  # the records of a file mostly have the same fields
def choose(names: tuple[str, ...], holds: tuple[Holds, ...], options: ReadOptions) -> Roles:
    """An option decides; else a name that fits the content; else the content; else a name."""
    if OUR_NAMES.issubset(names):
        holds = tuple(
            h if n in OUR_NAMES else Holds.OTHER for n, h in zip(names, holds, strict=True)
        )
    blank, full = ([k for k, held in enumerate(holds) if held is kind] for kind in GRIDS)
    named = [k for k in find_names(names, PUZZLE_NAMES) if holds[k] is not Holds.NUMBER]
    answers = [*find_names(names, SOLUTION_NAMES)]
    answers += [k for k in find_names(names, LIKELY_SOLUTION_NAMES) if holds[k] in GRIDS]
    stated = _chosen(names, options.solution_column, "--solution-column")
    puzzles = (
        _chosen(names, options.column, "--column")
        or sorted((k for k in named if holds[k] in GRIDS), key=full.__contains__)
        or [k for k in blank if k not in answers + stated]
        or named
        or [k for k in full if k not in answers + stated]
    )
    others = [[k for k in found if k not in puzzles[:1]] for found in (answers, full)]
    solutions = stated or others[0] or others[1]
    rivals = {
        "--column": [k for k in puzzles if k in blank],
        "--solution-column": [k for k in solutions if holds[k] in GRIDS],
    }
    warnings = tuple(
        f"{names[found[0]]!r} was read, not {names[found[1]]!r}; {option} decides"
        for option, found in rivals.items()
        if len(found) > 1 and names[found[0]]
    )
    puzzle, solution, name = (
        next(iter(found), None) for found in (puzzles, solutions, find_names(names, TITLE_NAMES))
    )
    return Roles(puzzle, solution, name, warnings)


def _chosen(names: Sequence[str], chosen: str | None, option: str) -> list[int]:
    if chosen is None:
        return []
    if named := find_names(tuple(names), (chosen,)):
        return [named[0]]
    if re.fullmatch("[0-9]{1,5}", chosen) and 1 <= int(chosen) <= len(names):
        return [int(chosen) - 1]
    known = ", ".join(names) if any(names) else f"numbered 1 to {len(names)}"
    raise InputError(f"{option}: there is no column {chosen!r}; the columns are {known:.200}")


@lru_cache(maxsize=256)
def find_names(names: tuple[str, ...], wanted: tuple[str, ...]) -> tuple[int, ...]:
    """The positions of the names that are one of `wanted`, the most telling first."""
    keys = list(map(_key, names))
    return tuple(at for name in map(_key, wanted) for at, key in enumerate(keys) if key == name)


def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "", plain(name).lower()).removesuffix("s")


def unwrap(field: str) -> str:
    """Undo the ways in which spreadsheets are made to keep digits as text."""
    text = plain(field).strip()
    return text[2:-1] if text.startswith('="') else text.strip("'`\"")


def text_holds(field: str, options: ReadOptions, *, surely: bool = False) -> Holds:
    """What a text is meant as, perhaps faultily. `surely` keeps out what may be a long number."""
    text = unwrap(field)
    if BARE_CLASSIC.fullmatch(text) and not is_map(text):
        return Holds.PUZZLE if "." in text or "0" in text else Holds.FULL
    if is_variant(text) and (len(text) > MAX_SIZE or not surely or "/" not in text):
        return Holds.PUZZLE
    if len(text) < MIN_SIZE**2:
        return Holds.NUMBER if re.fullmatch(r"[0-9]{1,3}", text) else Holds.OTHER
    nulled = re.sub("(?i)null|none|nan|-1", ".", text[:20_000])
    packed = re.sub(r"""[\s,;|/+\[\](){}"']""", "", nulled)
    is_grid = looks_like_cells(packed, options) or looks_like_cells(text.split(), options)
    is_sure = not surely or len(packed) > MAX_SIZE or is_low(packed)
    if is_grid and is_sure and not is_map(packed):
        return Holds.PUZZLE if has_blank(packed if len(packed) <= 81 else text) else Holds.FULL
    return Holds.PUZZLE if text[0] in ":v" and saved_game(text) else Holds.OTHER


def content_of(field: str, is_ours: bool = False) -> Content:
    """The one puzzle in a field, in any form that a whole input may take."""
    text = unwrap(field)
    if BARE_CLASSIC.fullmatch(text):
        return Board(text, is_ours=is_ours)
    if not text:
        return Fault("the puzzle field is empty")
    if is_variant(text):
        return Setter("text", text)
    if "|" in text and saved_game(text):
        return Field(" ".join(text.split()))
    is_bare = not re.search(r"[\s,;|/:\[]", text) or re.fullmatch(r"[0-9],[0-9]+E\+[0-9]+", text)
    return Board(text, is_ours=is_ours) if is_bare else Field(text)
