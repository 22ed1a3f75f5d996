"""A draft: the definition that the page edits. Unlike a file's, it may have faulty rules."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from sudoku_cp.errors import InputError, SudokuError
from sudoku_cp.formats.entry import Entry, ReadOptions
from sudoku_cp.formats.limits import MAX_RULES
from sudoku_cp.formats.setters.definition import VERSION, definition_of, read_definition
from sudoku_cp.model.names import write_values

Data: TypeAlias = dict[str, Any]
"""A JSON object."""


class Fault(NamedTuple):
    """Why a rule of a draft cannot stand."""

    rule: int
    """Its place among the draft's rules, from 0."""
    key: str | None
    """The field at fault, if one is."""
    message: str


class Reading(NamedTuple):
    entry: Entry
    """The puzzle, less the faulty rules."""
    places: list[int]
    """Where each of its rules stands in the draft."""
    faults: list[Fault]


def draft_of(entry: Entry) -> Data:
    """The entry's definition, in the one spelling that the page knows."""
    puzzle = entry.require()
    geometry, givens = puzzle.geometry, puzzle.placed
    draft: Data = {"candidates": {}, "rule": []} | definition_of(puzzle)
    draft.pop("size", None)
    if geometry.has_default_boxes:
        draft.pop("box", None)
    draft |= {
        "version": VERSION,
        "shape": geometry.shape,
        "values": write_values(geometry.digits),
        "grid": [[givens.get(at) for at in geometry.indexes(row)] for row in geometry.rows],
    }
    stated = {
        "name": entry.name,
        "author": entry.author,
        "ruleset": entry.ruleset,
        "solution": entry.solution and str(entry.solution),
    }
    return draft | {key: text for key, text in stated.items() if text}


def read_draft(draft: Mapping[str, Any]) -> Reading:
    """Read all that can stand. A fault outside the rules raises InputError."""
    tables = draft.get("rule", [])
    try:
        return Reading(_read(draft, tables), list(range(len(tables))), [])
    except SudokuError:
        if not isinstance(tables, list) or len(tables) > MAX_RULES:
            raise
    frame = {key: value for key, value in draft.items() if key not in ("candidates", "solution")}
    faults = _faults(frame, tables)
    if (declaring := _with_declared_variables(frame, tables, faults)) is not None:
        faults = _faults(declaring, tables)
    faulty = {fault.rule for fault in faults}
    places = [place for place in range(len(tables)) if place not in faulty]
    return Reading(_read(draft, [tables[place] for place in places]), places, faults)


def require_whole(draft: Mapping[str, Any]) -> Entry:
    """The draft's puzzle. Raises InputError if any of its rules cannot stand."""
    entry, _, faults = read_draft(draft)
    if faults:
        raise InputError(f"a rule is unfinished or wrong: {faults[0].message}")
    return entry


def _read(draft: Mapping[str, Any], tables: Sequence[object]) -> Entry:
    return read_definition({**draft, "rule": tables}, ReadOptions())


def _with_declared_variables(
    frame: Data, tables: Sequence[object], faults: list[Fault]
) -> Data | None:
    """The frame with the variables that the sound rules bring, if any. Others may use them."""
    faulty = {fault.rule for fault in faults}
    sound = [table for place, table in enumerate(tables) if place not in faulty]
    variables = _read(frame, sound).require().geometry.variables
    if variables == _read(frame, []).require().geometry.variables:
        return None
    return frame | {"variables": {name: write_values(values) for name, values in variables}}


def _faults(frame: Data, tables: Sequence[object]) -> list[Fault]:
    """What is wrong with each rule by itself."""
    _read(frame, [])
    faults = []
    for place, table in enumerate(tables):
        try:
            _read(frame, [table])
        except SudokuError as error:
            message = str(error).removeprefix("rule 1: ")
            faults.append(Fault(place, getattr(error, "key", None), message))
    return faults
