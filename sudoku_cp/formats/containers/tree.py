"""Nested values to records, whether they came as JSON, as a literal or as XML."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate
from typing import Any

from sudoku_cp.errors import InputError
from sudoku_cp.formats import records
from sudoku_cp.formats.containers import roles
from sudoku_cp.formats.containers.literal import Statement
from sudoku_cp.formats.containers.roles import GRIDS, Holds, content_of, find_names, text_holds
from sudoku_cp.formats.containers.text import is_comment
from sudoku_cp.formats.entry import ReadOptions
from sudoku_cp.formats.frames import Frame
from sudoku_cp.formats.layouts import nested, unread
from sudoku_cp.formats.layouts.grid import Row, is_low, read_rows
from sudoku_cp.formats.layouts.symbols import cell_text, has_blank
from sudoku_cp.formats.limits import MAX_NESTING, TOO_DEEP
from sudoku_cp.formats.records import Aside, Board, Fault, Line, Piece, Record, Setter, left_out
from sudoku_cp.formats.setters.definition import load_json
from sudoku_cp.formats.setters.signs import is_definition, is_fpuzzles, is_sudokupad
from sudoku_cp.model.geometry import MAX_SIZE, MIN_SIZE

GRIDS_HELD = 50  # of rows with nothing between them; it bounds the memory
NO_PUZZLE = Fault("the record holds no puzzle")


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
    yield from read_rows(rows, options) if rows else ()


def _parts(statements: Iterable[Statement], options: ReadOptions) -> "Iterator[Row | Piece]":
    try:
        for value, line, words in statements:
            if hasattr(value, "givens"):
                yield value
                continue
            names = filter(unread.may_hold_rule, re.findall(r"\w+", words) if value else ())
            rule = next((name for name in names if unread.holds_rule(name, value)), None)
            if rule := rule or (None if value else unread.rule_in_line(words)):
                yield Aside(line, unread_rule=rule)
            elif row := nested.as_row(value):
                yield Row(line, row)
            elif value is not None:
                yield from _walk(value, line, options)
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
                pieces = list(_walk(_load(line.text, options), line.number, options))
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


def holding(value: object, options: ReadOptions) -> Holds:
    """What a value surely holds. Where it is no grid, it is a set if anything inside it is one."""
    if isinstance(value, dict) and (_setter(value) or "definition" in value):
        return Holds.SET
    if not isinstance(value, dict | list):
        return text_holds(cell_text(value), options, surely=True)
    if isinstance(value, dict) or (found := nested.read_list(value, 0, options)) is None:
        inside = value.values() if isinstance(value, dict) else value
        return Holds.SET if any(holds_records(item, options) for item in inside) else Holds.OTHER
    boards = [p.content for p in found if isinstance(p, Record) and isinstance(p.content, Board)]
    grids = [b.cells for b in boards if len(b.cells) > MAX_SIZE or b.row_lines or is_low(b.cells)]
    if len(found) > 1 or not grids:
        return Holds.SET if grids else Holds.OTHER
    return Holds.PUZZLE if has_blank(grids[0]) else Holds.FULL


def holds_records(value: object, options: ReadOptions) -> bool:
    return holding(value, options) in (*GRIDS, Holds.SET)


def _setter(data: Mapping[str, Any]) -> Setter | None:
    if is_fpuzzles(data) and not nested.is_foreign(data["grid"]):
        return Setter("fpuzzles", data)
    if is_sudokupad(data):
        return Setter("sudokupad", data)
    return Setter("definition", data) if is_definition(data) else None


def _walk(value: Any, line: int, options: ReadOptions) -> Iterator[Record | Aside]:
    """The records in a value: it is one, or a set of them."""
    if isinstance(value, dict):
        yield from _walk_object(value, line, options)
    elif not isinstance(value, list):
        yield Record(content_of(cell_text(value)), line)
    elif record := nested.read_triples(value, options):
        yield record._replace(line=line)
    elif (found := nested.read_list(value, line, options)) is not None:
        yield from found
    elif unread.are_cages(value) and not holds_records(value, options):
        yield Aside(line, unread_rule="cages")
    else:
        yield from _walk_set(value, line, options)


def _walk_set(items: list[Any], line: int, options: ReadOptions) -> Iterator[Record | Aside]:
    labels = [item for item in items[:3] if type(item) in (int, str) and 0 < len(str(item)) <= 3]
    is_labelled = len(labels) + 1 == len(items) <= 3 and not getattr(items, "is_set", False)
    for item, at in zip(items, getattr(items, "lines", [line] * len(items)), strict=True):
        if is_labelled and item in labels:  # as in (7, [...])
            yield left_out(at, str(item))
        elif isinstance(item, list) and len(item) < MIN_SIZE and not holds_records(item, options):
            yield Record(NO_PUZZLE, at)
        else:
            yield from _walk(item, at, options)


def _walk_object(
    data: Mapping[str, Any], line: int, options: ReadOptions
) -> Iterator[Record | Aside]:
    """An object is one record if a name points at its puzzle, or it has only one. Else a set."""
    if setter := _setter(data):
        yield Record(setter, line)
        return
    holds = {
        k: Holds.OTHER if unread.may_hold_rule(k) else holding(v, options) for k, v in data.items()
    }
    named = {
        holds[k] for k in _keys(data, [options.column] if options.column else roles.PUZZLE_NAMES)
    }
    answers = _keys(data, [*roles.SOLUTION_NAMES, options.solution_column or "solution"])
    members = [k for k in data if holds[k] in (Holds.SET, Holds.PUZZLE) and k not in answers]
    is_named = "definition" in data or (Holds.SET not in named and not named.isdisjoint(GRIDS))
    are_several = Holds.SET in map(holds.get, members) or (len(members) > 1 and not answers)
    if is_named or not are_several:
        try:
            yield _record(data, holds, line, options)
        except InputError as error:  # an option names a field that it lacks
            yield Record(Fault(str(error)), line)
        return
    rules = tuple(k for k in data if k not in members and unread.holds_rule(k, data[k]))
    for key, value in data.items():
        if key not in (*members, *rules) and (members[1:] or holds[key] in (*GRIDS, Holds.SET)):
            yield Aside(line, f"the field {key!r:.40} was left out")
        for piece in _walk(value, line, options) if key in members else ():
            if isinstance(piece, Record):
                name = key if holds[key] is Holds.PUZZLE else piece.name
                piece = piece._replace(
                    name=name, unread_rules=piece.unread_rules + rules, waits=False
                )
            yield piece


def _keys(data: Mapping[str, Any], wanted: Iterable[str]) -> list[str]:
    keys = tuple(data)
    return [keys[at] for at in find_names(keys, tuple(wanted))]


def _record(
    data: Mapping[str, Any], holds: dict[str, Holds], line: int, options: ReadOptions
) -> Record:
    """The puzzle in one field, with what the others add to it."""
    *places, warnings = roles.choose(tuple(data), tuple(holds.values()), options)
    puzzle, solution, title = (None if at is None else tuple(data)[at] for at in places)
    if puzzle is None:
        puzzle = next((key for key in data if nested.read_triples(data[key], options)), None)
    record = _puzzle_in(data, puzzle, line, options)
    is_whole = "definition" in data or isinstance(record.content, Setter)
    others = [] if is_whole else [key for key in data if key not in (puzzle, solution, title)]
    rules = tuple(key for key in others if unread.holds_rule(key, data[key]))
    lost = [key for key in others if holds[key] in (Holds.PUZZLE, Holds.SET) and key not in rules]
    warnings = warnings or tuple(f"the field {key!r:.40} was left out" for key in lost)
    name = data.get(title or "")
    columns = {key: [value] for key, value in data.items()}
    puzzles, solutions = (() if key is None else (key,) for key in (puzzle, solution))
    return record._replace(
        content=Fault(records.refusal(rules[0])) if rules and puzzle is None else record.content,
        line=record.line if isinstance(record.content, Fault) else line,
        name=str(name) if type(name) in (str, int) else None,
        stated=nested.any_cells(data.get(solution or "")),
        warnings=record.warnings + warnings,
        unread_rules=rules,
        waits=False,
        row=(Frame(columns, puzzles, solutions, title), 0),
    )


def _puzzle_in(data: Mapping[str, Any], key: str | None, line: int, options: ReadOptions) -> Record:
    if isinstance(data.get("definition"), dict):
        return Record(Setter("definition", data["definition"]))
    value = list(data.values()) if key is None else data[key]  # there may be a field for each row
    if isinstance(value, str):
        return Record(content_of(value, is_ours="definition" in data), line)
    are_rows = key is None and len(value) <= MAX_SIZE and not nested.as_row(value)
    if value is None or (key is None and not (are_rows and holding(value, options) in GRIDS)):
        return Record(NO_PUZZLE, line)
    found = list(_walk(value, line, options))
    return found[0] if len(found) == 1 and isinstance(found[0], Record) else Record(NO_PUZZLE, line)
