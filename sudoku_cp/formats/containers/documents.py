"""Whole inputs of nested values: a document or source code as statements, and JSON Lines."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any

from sudoku_cp.errors import InputError
from sudoku_cp.formats.containers.literal import Statement
from sudoku_cp.formats.containers.roles import GRIDS, text_holds
from sudoku_cp.formats.containers.text import is_comment
from sudoku_cp.formats.containers.tree import NO_PUZZLE, walk
from sudoku_cp.formats.entry import ReadOptions
from sudoku_cp.formats.layouts import nested, unread
from sudoku_cp.formats.layouts.grid import Row, read_rows
from sudoku_cp.formats.limits import MAX_NESTING, TOO_DEEP
from sudoku_cp.formats.records import Aside, Fault, Line, Piece, Record, left_out
from sudoku_cp.formats.setters.definition import load_json

GRIDS_HELD = 50  # of rows with nothing between them; it bounds the memory


def read_statements(statements: Iterable[Statement], options: ReadOptions) -> Iterator[Piece]:
    """A document, or source code. Short lists one after another are the rows of a printed grid."""
    rows: list[Row] = []
    for part in _parts(statements, options):
        if rows and (not isinstance(part, Row) or len(rows) == GRIDS_HELD * len(rows[0].cells)):
            yield from read_rows(rows, options)
            rows = []
        if isinstance(part, Row):
            rows.append(part)
        else:
            yield part
    if rows:
        yield from read_rows(rows, options)


def _parts(statements: Iterable[Statement], options: ReadOptions) -> "Iterator[Row | Piece]":
    try:
        for value, line, words in statements:
            if hasattr(value, "givens"):  # a block
                yield value
                continue
            names = filter(unread.may_hold_rule, re.findall(r"\w+", words) if value else ())
            rule = next((name for name in names if unread.holds_rule(name, value)), None)
            if rule := rule or (None if value else unread.rule_in_line(words)):
                yield Aside(line, unread_rule=rule)
            elif row := nested.as_row(value):
                yield Row(line, row)
            elif value is not None:
                yield from walk(value, line, options)
            elif not re.fullmatch(r"\s*\w+ *= *[0-9]+;?\s*", words):  # the size, as in MiniZinc
                yield left_out(line, words)
    except InputError as error:
        yield Record(Fault(str(error), ends_input=True), getattr(error, "line", None))


def read_json_lines(lines: "Iterable[Line | Piece]", options: ReadOptions) -> Iterator[Piece]:
    for line in lines:
        if not isinstance(line, Line):
            yield line
        elif line.text.strip() and not is_comment(line.text):
            try:
                pieces = list(walk(_load(line.text, options), line.number, options))
            except InputError as error:
                pieces = [Record(Fault(str(error)), line.number)]
            text = line.raw if sum(isinstance(p, Record) for p in pieces) == 1 else None
            for piece in pieces or [Record(NO_PUZZLE, line.number)]:
                yield piece._replace(text=text, waits=False) if isinstance(piece, Record) else piece


def _load(text: str, options: ReadOptions) -> Any:
    if text.count("[") + text.count("{") > MAX_NESTING:
        brackets = re.sub(r'"(?:[^"\\]++|\\.)*+"?|[^][{}"]++', "", text)
        if max(accumulate(1 if b in "[{" else -1 for b in brackets), default=0) > MAX_NESTING:
            raise InputError(f"the JSON is {TOO_DEEP}")
    is_bare = text.lstrip()[0] not in '[{"' and text_holds(text, options) in GRIDS
    return text if is_bare else load_json(text)
