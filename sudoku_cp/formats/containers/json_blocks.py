"""The plain records of JSON Lines, and of a long JSON array, as blocks.

The records are parsed by `json`, and their fields become the columns of a frame. Parsing a list
of 81 numbers would take longer than solving it, so such a list is first turned into a string.
"""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from sudoku_cp.formats.blocks import Block, Flags, Indexes
from sudoku_cp.formats.columns.numbers import Numbers
from sudoku_cp.formats.columns.texts import TextCoding, Texts
from sudoku_cp.formats.containers import roles
from sudoku_cp.formats.containers.claims import claim_frame, cut_lines, where
from sudoku_cp.formats.containers.roles import Holds
from sudoku_cp.formats.containers.table_blocks import split_lines
from sudoku_cp.formats.containers.tree import holding
from sudoku_cp.formats.entry import ReadOptions
from sudoku_cp.formats.frames import Column, Frame
from sudoku_cp.formats.layouts.nested import any_cells
from sudoku_cp.formats.layouts.symbols import OUTLINE
from sudoku_cp.formats.layouts.unread import holds_rule, may_hold_rule
from sudoku_cp.formats.limits import MAX_NESTING, MAX_RECORD_BYTES
from sudoku_cp.formats.setters.signs import is_definition

MOST_FIELDS = 64  # an object with more is a set, or has a field for each cell
SAMPLES = 8  # the records in which lists of digits are looked for

_decode = json.JSONDecoder(strict=False).raw_decode  # a quoted list may hold line ends
_FAULTS = (ValueError, RecursionError)
_DIGIT_LIST = re.compile(rb"\[[\s0-9,]*+(?:\[[\s0-9,]*+\][\s,]*+)*+\]")
_OPENING = re.compile(r"\s*(\{[^][{}]*:\s*)?\[\s*")
"""The start of an array, alone or as a field of an object whose earlier fields are simple."""
_COMMA = re.compile(r"\s*,\s*")
_WORDS = re.compile(r"(?:(?!N4)\w[-\w.]{0,63}\n|\n)*+")
"""Ids and hashes, a line each: too short for a 9x9 grid, and no list of cells."""


def claim_lines(
    options: ReadOptions, sizes: Sequence[int], chunk: bytes, first: int
) -> Iterator[Block | bytes]:
    lines = split_lines(chunk)
    if lines is None:
        return iter([chunk])
    outlines = _list_outlines(b"".join(lines[1:SAMPLES].raws()))
    texts = _quote_lists(chunk, outlines).decode("utf-8", "surrogateescape").split("\n")
    records = [_load_line(text) for text in texts[: len(lines)]]
    sample = _load_line(lines[1:2].tolist()[0])
    claimed = _claim(records, sample, first + np.arange(len(lines)), sizes, options)
    return cut_lines(claimed, lines)


def _load_line(text: str) -> Any:
    """None unless the line is UTF-8, and one value."""
    try:
        value, end = _decode(text)
        if not text.isascii():
            text.encode()
    except _FAULTS:
        return None
    return value if end == len(text) or text[end:].isspace() else None


def claim_items(
    texts: Iterable[str], options: ReadOptions, sizes: Sequence[int], fewest: int
) -> Iterator[str | Block]:
    """A document's text, with blocks in place of the plain items of the array that opens it.

    Each block is followed by the line ends that it took, so that the lines keep their numbers.
    """
    texts = iter(texts)
    rest = next(texts, "")
    opening = _OPENING.match(rest)
    if opening and _is_free_of_rules(opening[1]):
        yield opening[0]
        rest, line = rest[opening.end() :], 1 + opening[0].count("\n")
        for text in texts:
            items = _Items(rest + text)
            if len(items.records) >= fewest:
                yield from items.claim(line, sizes, options)
            else:
                yield items.text[: items.bounds[-1]]
            line += items.text.count("\n", 0, items.bounds[-1])
            rest = items.text[items.bounds[-1] :]
            if len(rest) > min(len(items.text) // 2, MAX_RECORD_BYTES):  # the array has ended
                break
    yield from chain([rest], texts)


def _is_free_of_rules(wrapper: str | None) -> bool:
    """Whether the start of an object leads to a set, and says nothing of that set's puzzles."""
    fields = _load_line(f"{wrapper}null}}") if wrapper else {}
    if not isinstance(fields, dict):
        return False
    is_solutions = roles.find_names(tuple(fields), roles.SOLUTION_NAMES)
    states_rule = any(holds_rule(name, value) for name, value in fields.items())
    return not (is_solutions or states_rule or any(map(may_hold_rule, list(fields)[-1:])))


class _Items:
    """The whole items with which a text starts, each with the comma after it."""

    def __init__(self, text: str) -> None:
        self.text, self.records, self.bounds = text, list[Any](), [len(text) - len(text.lstrip())]
        try:
            self.sample, end = _decode(text, self.bounds[0])
        except _FAULTS:
            return
        outlines = _list_outlines(text[:end].encode())
        quoted = _quote_lists(text.encode(), outlines).decode() if outlines else text
        while self._take_item(quoted) or self._take_item(text):
            pass

    def _take_item(self, text: str) -> bool:
        try:
            record, end = _decode(text, self.bounds[-1])
        except _FAULTS:
            return False
        if comma := _COMMA.match(text, end):
            self.records.append(record)
            self.bounds.append(comma.end())
        return bool(comma)

    def claim(self, line: int, sizes: Sequence[int], options: ReadOptions) -> Iterator[str | Block]:
        data = self.text[: self.bounds[-1]].encode("ascii", "replace")  # a byte for each character
        ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n"))
        lines = line + np.searchsorted(ends, self.bounds)
        done = 0
        if claimed := _claim(self.records, self.sample, lines[:-1], sizes, options):
            block, plain = claimed
            for rows in block.runs(plain, margin=1):
                yield self.text[done : self.bounds[rows.start]]
                yield block.take(rows)
                yield "\n" * (lines[rows.stop] - lines[rows.start])
                done = self.bounds[rows.stop]
        yield self.text[done : self.bounds[-1]]


def _list_outlines(sample: bytes) -> set[bytes]:
    """The outlines of the lists in some text that are grids of digits."""
    codings = (TextCoding.of(Texts.of([text.decode()])) for text in _DIGIT_LIST.findall(sample))
    return {coding.outline for coding in codings if coding}


def _quote_lists(data: bytes, outlines: set[bytes]) -> bytes:
    """Put quotes for the outer brackets of each list that has one of these outlines."""
    if not outlines:
        return data
    quoted, outlined = np.frombuffer(data, np.uint8).copy(), data.translate(OUTLINE)
    for outline in outlines:
        between = np.fromiter(map(len, outlined.split(outline)[:-1]), np.intp)
        stops = (between + len(outline)).cumsum()
        quoted[stops - len(outline)] = quoted[stops - 1] = ord('"')
    return quoted.tobytes()


def _claim(
    records: list[Any], sample: Any, lines: Indexes, sizes: Sequence[int], options: ReadOptions
) -> tuple[Block, Flags] | None:
    """`sample` is one of the records, with its lists as they were."""
    is_bare = not isinstance(sample, dict)
    if is_bare:
        records, sample = [{"puzzle": record} for record in records], {"puzzle": sample}
        options = replace(options, column=None, solution_column=None)
    objects = [record if type(record) is dict else {} for record in records]
    layouts = list(map(tuple, objects))
    names = tuple(dict.fromkeys(chain.from_iterable(dict.fromkeys(layouts))))
    if len(names) > MOST_FIELDS:
        return None
    columns: dict[str, Column] = {name: [row.get(name) for row in objects] for name in names}
    holds = {name: _column_holds(name, column, options) for name, column in columns.items()}
    frame, warnings = _choose(names, holds, options)
    if not frame.puzzle or holds[frame.puzzle[0]] not in roles.GRIDS:
        return None
    chosen = {k: _is_read_alike(k, holds, frame, warnings, options) for k in set(layouts)}
    plain = np.fromiter(map(chosen.__getitem__, layouts), np.bool_, len(layouts))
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
    values = [value for value in column[:64] if value is not None][:SAMPLES]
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
    puzzle, solution, name = (() if at is None else (names[at],) for at in places)
    return Frame({}, puzzle, solution, name[0] if name else None), warnings


def _is_read_alike(
    names: tuple[str, ...],
    holds: dict[str, Holds],
    frame: Frame,
    warnings: tuple[str, ...],
    options: ReadOptions,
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
    """Which values of a further field are no puzzle, rule or definition."""
    if name == "definition":
        return np.array([value is None for value in column])
    if held is Holds.FULL and (coding := TextCoding.of(texts := Texts.of(column))):
        digits, fits = coding.read(texts)  # as when a model's answers stand by the solutions
        return fits & digits.all(axis=1)
    kinds = set(map(type, column)) - {type(None)}
    if held not in roles.GRIDS and not may_hold_rule(name):
        words = "\n".join(filter(None, column)) + "\n" if kinds == {str} else ""
        if kinds <= {int, float, bool} or (words and _WORDS.fullmatch(words)):
            return True

    def is_harmless(value: object) -> bool:
        if str(value).count("[") + str(value).count("{") >= MAX_NESTING:
            return False
        is_plain = holding(value, options) in (Holds.OTHER, Holds.NUMBER)
        return is_plain and not holds_rule(name, value)

    return where(column, is_harmless)


def _unquoted(column: list[Any], sample: list[Any]) -> tuple[Column, Flags | bool]:
    """Quoted lists as numbers again, and which rows were like the sample or null."""
    texts = Texts.of(column)
    coding = TextCoding.of(texts)
    if coding is None:
        return column, False
    digits, fits = coding.read(texts)
    shape = (coding.size, coding.size) if len(sample) == coding.size else (coding.size**2,)
    are_null = np.array([value is None for value in column])
    return Numbers(digits.reshape(len(column), *shape), fits), fits | are_null


def _keep_their_roles(block: Block, is_bare: bool, options: ReadOptions) -> Flags | bool:
    """A field that its name does not settle has its role by having blanks, or by having none."""
    frame, answers = block.frame, block.answers
    if not answers:  # a full grid in a list may be the solution of the puzzle before it
        return ~block.givens.all(axis=1) if is_bare else True
    has_blanks: Flags = ~block.givens.all(axis=1)
    puzzle_names = (options.column,) if options.column else roles.PUZZLE_NAMES
    solution_names = (*roles.SOLUTION_NAMES, options.solution_column or "solution")
    if roles.find_names(frame.solution, solution_names):
        return bool(roles.find_names(frame.puzzle, puzzle_names)) | has_blanks
    return has_blanks & (answers.digits.all(axis=1) | ~answers.are_stated)
