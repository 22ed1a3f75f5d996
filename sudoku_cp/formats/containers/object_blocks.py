"""Parsed JSON records as a block: their fields are the columns of a frame.

Each record would choose its own puzzle, solution and name, so it is plain only if it would choose
as the frame does, and has nothing else that the reader of single records would remark on.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, filterfalse
from typing import Any

import numpy as np

from sudoku_cp.formats.blocks import Block, Flags, Indexes
from sudoku_cp.formats.columns.numbers import Numbers
from sudoku_cp.formats.columns.texts import TextCoding, Texts
from sudoku_cp.formats.containers import roles
from sudoku_cp.formats.containers.claims import claim_frame, where
from sudoku_cp.formats.containers.holdings import holding
from sudoku_cp.formats.containers.roles import Holds
from sudoku_cp.formats.entry import ReadOptions
from sudoku_cp.formats.frames import Column, Frame
from sudoku_cp.formats.layouts.masks import marks_cells
from sudoku_cp.formats.layouts.nested import any_cells
from sudoku_cp.formats.layouts.unread import holds_rule, may_hold_rule
from sudoku_cp.formats.limits import MAX_NESTING
from sudoku_cp.formats.setters.signs import is_definition

MOST_FIELDS = 64  # an object with more is a set, or has a field for each cell
SAMPLES = 3  # the values by which a column is judged
HEAD_ROWS = 64  # the records in which such values are looked for

_WORDS = re.compile(r"(?:(?!N4)\w[-\w.]{0,63}\n|\n)*+")
"""Ids and hashes, a line each: too short for a 9x9 grid, and no list of cells."""


def claim_records(
    records: list[Any], sample: Any, lines: Indexes, sizes: Sequence[int], options: ReadOptions
) -> tuple[Block, Flags] | None:
    """`sample` is one of the records, with its lists as they were."""
    is_bare = not isinstance(sample, dict)
    if is_bare:
        records, sample = [{"puzzle": record} for record in records], {"puzzle": sample}
        options = replace(options, column=None, solution_column=None)
    if set(map(type, records)) != {dict}:
        records = [record if type(record) is dict else {} for record in records]
    layouts = list(map(tuple, records))
    distinct_layouts = dict.fromkeys(layouts)
    names = tuple(dict.fromkeys(chain.from_iterable(distinct_layouts)))
    if len(names) > MOST_FIELDS:
        return None
    columns: dict[str, Column] = {name: [row.get(name) for row in records] for name in names}
    holds = {name: _column_holds(name, column, options) for name, column in columns.items()}
    frame, warnings = _choose(names, holds, options)
    if not frame.puzzle or holds[frame.puzzle[0]] not in roles.GRIDS:
        return None
    is_read_alike = partial(_is_read_alike, holds, frame, warnings, options)
    plain = np.ones(len(records), np.bool_)
    if odd_layouts := set(filterfalse(is_read_alike, distinct_layouts)):
        plain &= [layout not in odd_layouts for layout in layouts]
    for name in names:
        if name in (*frame.puzzle, *frame.solution):
            plain &= _are_texts(columns[name])
        elif "definition" not in names or name == "definition":
            plain &= _are_harmless(name, columns[name], holds[name], options)
        if isinstance(sample.get(name), list) and holds[name] in roles.GRIDS:
            columns[name], are_alike = _unquoted(columns[name], sample[name])
            plain &= are_alike
    claimed = claim_frame(frame._replace(columns=columns), lines, sizes, any_cells)
    if claimed is None:
        return None
    block, are_grids = claimed
    plain &= are_grids & _keep_their_roles(block, is_bare, options)
    return replace(block, warnings=warnings), plain


def _column_holds(name: str, column: list[Any], options: ReadOptions) -> Holds:
    """What most of its first values hold."""
    values = [value for value in column[:HEAD_ROWS] if value is not None][:SAMPLES]
    found = [Holds.OTHER if may_hold_rule(name) else holding(v, options) for v in values]
    return max(found, key=found.count, default=Holds.OTHER)


def _choose(
    names: tuple[str, ...], holds: dict[str, Holds], options: ReadOptions
) -> tuple[Frame, tuple[str, ...]]:
    """The roles of an object's fields, as a frame with no columns; and the warnings."""
    try:
        *places, warnings = roles.choose(names, tuple(holds[name] for name in names), options)
    except ValueError:  # an option names a field that it lacks
        return Frame({}), ()
    puzzle_at, solution_at, name_at = places
    puzzle = () if puzzle_at is None else (names[puzzle_at],)
    solution = () if solution_at is None else (names[solution_at],)
    name = None if name_at is None else names[name_at]
    return Frame({}, puzzle, solution, name), warnings


def _is_read_alike(
    holds: dict[str, Holds],
    frame: Frame,
    warnings: tuple[str, ...],
    options: ReadOptions,
    names: tuple[str, ...],
) -> bool:
    """Whether an object with just these fields gives them the roles that they have in the frame."""
    solution = tuple(name for name in frame.solution if name in names)
    expected = Frame({}, frame.puzzle, solution, frame.name if frame.name in names else None)
    is_setters = is_definition(dict.fromkeys(names))
    return not is_setters and _choose(names, holds, options) == (expected, warnings)


def _are_texts(column: list[Any]) -> Flags | bool:
    kinds = (str, type(None))
    if set(map(type, column)).issubset(kinds):
        return True
    return np.array([type(value) in kinds for value in column])


def _are_harmless(name: str, column: list[Any], held: Holds, options: ReadOptions) -> Flags | bool:
    """Which values of a further field are no puzzle, mask, rule or definition."""
    if name == "definition":
        return np.array([value is None for value in column])
    if held is Holds.FULL and (coding := TextCoding.of(texts := Texts.of(column))):
        digits, fits = coding.read(texts)  # as when a model's answers stand by the solutions
        return fits & digits.all(axis=1)
    kinds = set(map(type, column)) - {type(None)}
    if held not in (*roles.GRIDS, Holds.MASK) and not may_hold_rule(name):
        words = "\n".join(filter(None, column)) + "\n" if kinds == {str} else ""
        if kinds <= {int, float, bool} or (words and _WORDS.fullmatch(words)):
            return True

    def is_harmless(value: object) -> bool:
        if str(value).count("[") + str(value).count("{") >= MAX_NESTING:
            return False
        is_plain = holding(value, options) in (Holds.OTHER, Holds.NUMBER)
        return is_plain and not holds_rule(name, value) and not marks_cells(name, value)

    return where(column, is_harmless)


def _unquoted(column: list[Any], sample: list[Any]) -> tuple[Column, Flags | bool]:
    """Quoted lists as numbers again, and which rows were like the sample or null."""
    texts = Texts.of(column)
    coding = TextCoding.of(texts)
    if coding is None:
        return column, False
    digits, fits = coding.read(texts)
    shape = (coding.size, coding.size) if len(sample) == coding.size else (coding.size**2,)
    numbers = Numbers(digits.reshape(len(column), *shape), fits)
    if fits.all():
        return numbers, True
    return numbers, fits | [value is None for value in column]


def _keep_their_roles(block: Block, is_bare: bool, options: ReadOptions) -> Flags | bool:
    """A field that its name does not settle has its role by having blanks, or by having none."""
    frame, answers = block.frame, block.answers
    has_blanks: Flags = np.asarray(~block.givens.all(axis=1))
    if not answers:  # a full grid in a list may be the solution of the puzzle before it
        return has_blanks if is_bare else True
    puzzle_names = (options.column,) if options.column else roles.PUZZLE_NAMES
    solution_names = (*roles.SOLUTION_NAMES, options.solution_column or "solution")
    if roles.find_names(frame.solution, solution_names):
        return bool(roles.find_names(frame.puzzle, puzzle_names)) | has_blanks
    return has_blanks & (answers.digits.all(axis=1) | ~answers.are_stated)
