"""Nested values, from JSON or from a literal, to entries."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from sudoku_cp.errors import InputError
from sudoku_cp.formats.entry import Entry, PlacedError, ReadOptions, amended, attempt
from sudoku_cp.formats.fields import (
    PUZZLE_NAMES,
    SOLUTION_NAMES,
    TITLE_NAMES,
    find_name,
    holds_puzzle,
    own_options,
    read_field,
)
from sudoku_cp.formats.grid import CutRow, Pairer, is_small_puzzle, read_rows
from sudoku_cp.formats.limits import MAX_NESTING, TOO_DEEP
from sudoku_cp.formats.literal import STREAMED, parse
from sudoku_cp.formats.rows import cell_text
from sudoku_cp.formats.setters import is_fpuzzles
from sudoku_cp.formats.setters.definition import load_json, read_definition
from sudoku_cp.formats.stream import Line
from sudoku_cp.formats.symbols import Cells, has_blank, make_entry, with_solution
from sudoku_cp.formats.text import is_comment
from sudoku_cp.model.geometry import MAX_SIZE, MIN_SIZE


def read_literals(chunks: Iterable[bytes], options: ReadOptions) -> Iterator[Entry]:
    """The puzzles in a JSON document or in source code, where a solution may follow its puzzle."""
    pairer = Pairer()
    for entries, is_array in _statements(chunks, options):
        if is_array and len(entries) == 1:
            yield from pairer.add(entries[0])
        elif entries:
            yield from pairer.flush()
            yield from entries
    yield from pairer.flush()


def _statements(
    chunks: Iterable[bytes], options: ReadOptions
) -> Iterator[tuple[list[Entry], bool]]:
    """The entries of each outermost value, and whether it was a bare array."""
    rows: list[CutRow] = []  # short lists one after another, as a program prints a grid
    try:
        for value, line in parse(chunks, partial(_is_record, options=options)):
            is_row = _is_flat(value) and MIN_SIZE <= len(value) <= MAX_SIZE
            if is_row:
                rows.append(CutRow(line, _cells(value)))
            elif isinstance(value, list) and len(re.sub(r"[\[\], ']", "", repr(value[:20]))) < 16:
                continue  # too little for a puzzle: a type, a shape or an index
            if rows and (not is_row or (len(rows) >= 500 and len(rows) % len(rows[0].cells) == 0)):
                yield list(read_rows(rows, options)), True
                rows = []
            if not is_row:
                yield list(read_value(value, line, options)), isinstance(value, list)
    except PlacedError as error:
        yield list(read_rows(rows, options)) if rows else [], False
        yield [Entry(error=str(error), line=error.line, _ends_input=True)], False
    else:
        yield list(read_rows(rows, options)) if rows else [], True


class JsonLinesReader:
    """Takes lines one by one, like TextReader. Each is a JSON value."""

    header = b""

    def __init__(self, options: ReadOptions) -> None:
        self.options = options

    def feed(self, line: Line) -> Iterator[Entry]:
        if line.text.strip() and not is_comment(line.text):
            try:
                entries = list(read_value(load_json(line.text), line.number, self.options))
            except InputError as error:
                entries = [Entry(error=str(error), line=line.number)]
            for entry in entries or [Entry(error="the record holds no puzzle", line=line.number)]:
                yield amended(entry, _text=line.raw if len(entries) == 1 else None)

    def close(self) -> Iterator[Entry]:
        return iter(())


def read_value(value: Any, line: int, options: ReadOptions, depth: int = 0) -> Iterator[Entry]:
    """The puzzles in a value: it is one, or a collection that holds some."""
    line = getattr(value, "line", line)
    if depth > MAX_NESTING:
        yield Entry(error=f"the record is {TOO_DEEP}", line=line)
    elif isinstance(value, Mapping):
        yield from _read_object(value, line, options, depth)
    elif not isinstance(value, list):
        yield attempt(partial(read_field, cell_text(value), options), line)
    elif _is_flat(value):
        if len(value) >= MIN_SIZE:
            yield attempt(partial(make_entry, _cells(value), options), line)
    elif rows := _rows(value, line):
        yield from read_rows(rows, options)
    elif (
        len(value) <= 3
        and len(arrays := [item for item in value if not _is_cell(item)]) == 1
        and None not in value
    ):
        yield from read_value(arrays[0], line, options, depth + 1)  # as in problem(1, [...])
    else:
        for item, at in zip(value, getattr(value, "lines", [line] * len(value)), strict=True):
            yield from read_value(item, at, options, depth + 1)


def _is_cell(value: object) -> bool:
    return not isinstance(value, list | Mapping) and len(cell_text(value)) <= 3


def _is_flat(value: object) -> bool:
    if not isinstance(value, list) or any(isinstance(item, list | Mapping) for item in value):
        return False
    return 2 * sum(map(_is_cell, value)) >= len(value) or all(type(item) is int for item in value)


def _cells(value: Iterable[object]) -> list[str]:
    return [str(item) if type(item) is int else cell_text(item) for item in value]


def _rows(value: list[Any], line: int) -> list[CutRow]:
    """The items as the rows of a grid, if that is what they are."""
    lines = getattr(value, "lines", [line] * len(value))
    rows = []
    for item, at in zip(value, lines, strict=True):
        if isinstance(item, str):
            words = item.replace("|", " ").replace(",", " ").split()
            cells = (
                words
                if len(words) >= 9
                else list("".join(words) if len(item) != len(value) else item)
            )
            rows.append(CutRow(at, [cell.strip() for cell in cells]))
        elif _is_flat(item):
            rows.append(CutRow(at, _cells(item)))
        else:
            return []
    return rows if 2 * sum(len(row.cells) <= MAX_SIZE for row in rows) > len(rows) else []


def _is_record(value: object, options: ReadOptions) -> bool:
    """Whether a value is surely a whole puzzle, or an object that holds one."""
    if isinstance(value, str):
        return holds_puzzle(value, options) and (len(value) > MAX_SIZE or is_small_puzzle(value))
    if isinstance(value, Mapping):
        return "version" in value or any(_is_record(field, options) for field in value.values())
    if not isinstance(value, list) or len(value) < MIN_SIZE:
        return isinstance(value, list) and any(_is_record(item, options) for item in value)
    if _is_flat(value):
        return len(value) > MAX_SIZE or is_small_puzzle(_cells(value))
    rows = _rows(value, 0)
    square = [row for row in rows if len(row.cells) == len(rows)]
    words = all(isinstance(item, str) and item.isalpha() and item.islower() for item in value)
    return (2 * len(square) > len(rows) and not words) or is_fpuzzles({"grid": value})


def _is_collection(value: object, options: ReadOptions) -> bool:
    """Whether a value holds puzzles, as against being one."""
    if isinstance(value, list):
        return any(_is_record(item, options) for item in value[:8])
    return isinstance(value, Mapping) and _is_record(value, options)


def _read_object(
    record: Mapping[str, Any], line: int, options: ReadOptions, depth: int
) -> Iterator[Entry]:
    if is_fpuzzles(record):
        from sudoku_cp.formats.setters.fpuzzles import read_fpuzzles

        yield attempt(partial(read_fpuzzles, record, options), line)
        return
    inner = [value for value in record.values() if _is_collection(value, options)]
    if (
        "version" in record
        and not record.keys().isdisjoint(("grid", "rule", "size"))
        and "puzzle" not in record
    ):
        yield attempt(partial(read_definition, record, options), line)
    elif inner and "definition" not in record:
        answers = _named(record, SOLUTION_NAMES)
        for value in inner:
            if not any(value is answer for answer in answers):
                yield from read_value(value, line, options, depth + 1)
    elif len(unnamed := _unnamed_puzzles(record, options)) > 1:
        for name, value in unnamed.items():
            yield from (amended(e, name=name) for e in read_value(value, line, options, depth + 1))
    elif record.get(STREAMED) is None:
        yield attempt(partial(_read_record, record, line, options, depth), line)


def _named(
    record: Mapping[str, Any], names: tuple[str, ...], chosen: str | None = None
) -> list[Any]:
    values = list(record.values())
    return [values[at] for at in find_name(record, names, chosen)]


def _unnamed_puzzles(record: Mapping[str, Any], options: ReadOptions) -> dict[str, Any]:
    """The grids with blanks in an object such as {"easy": ..., "hard": ...}."""
    if options.column or _named(record, (*PUZZLE_NAMES, *SOLUTION_NAMES)):
        return {}
    return {
        k: v for k, v in record.items() if _is_record(v, options) and has_blank(_stated(v) or "")
    }


def _read_record(record: Mapping[str, Any], line: int, options: ReadOptions, depth: int) -> Entry:
    """An object with a puzzle in one field, found by its name or else by what it holds."""
    for chosen, option in (
        (options.column, "--column"),
        (options.solution_column, "--solution-column"),
    ):
        if chosen and not _named(record, (), chosen):
            raise InputError(f"{option}: the record has no field {chosen!r}")
    answers = _named(record, SOLUTION_NAMES, options.solution_column)
    puzzles = [p for p in _named(record, PUZZLE_NAMES, options.column) if not isinstance(p, int)]
    if len(puzzles) != 1 or not answers:
        grids = [v for v in record.values() if v not in answers and _is_record(v, options)]
        grids.sort(key=lambda grid: (grid not in puzzles, not has_blank(_stated(grid) or "")))
        puzzles = puzzles if options.column else grids or puzzles
        answers = answers or [
            g for g in grids if g != puzzles[0] and not has_blank(_stated(g) or "")
        ]
    stated = _stated(answers[0]) if answers else None
    if isinstance(record.get("definition"), Mapping):
        entry = with_solution(read_definition(record["definition"], options), stated)
    elif not puzzles or puzzles[0] is None:
        raise InputError("the record holds no puzzle")
    elif isinstance(puzzles[0], str):
        own = "definition" in record
        entry = read_field(puzzles[0], own_options(puzzles[0], options) if own else options, stated)
    else:
        entry, *others = [*read_value(puzzles[0], line, options, depth + 1)] or [Entry()]
        if entry.puzzle is None or others:
            raise PlacedError(entry.error or "the field does not hold one puzzle", line=entry.line)
        entry = with_solution(entry, stated)
    title = next((str(t) for t in _named(record, TITLE_NAMES) if isinstance(t, str | int)), None)
    return amended(entry, name=title or entry.name)


def _stated(value: object) -> Cells | None:
    """A value as the cells of a stated solution, however malformed."""
    if not isinstance(value, list):
        return None if value is None or value == "" else str(value)
    rows = [
        row if isinstance(row, list) or (isinstance(row, str) and len(row) > 2) else [row]
        for row in value
    ]
    return _cells(cell for row in rows for cell in row)
