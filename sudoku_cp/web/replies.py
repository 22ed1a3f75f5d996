"""The replies that need no solver: a draft's picture, a step's, and the exports."""

from dataclasses import replace
from typing import Any, TypeVar

from sudoku_cp.errors import InputError, UnsupportedError
from sudoku_cp.formats.entry import Entry
from sudoku_cp.formats.stated import with_solution
from sudoku_cp.model.rules.paths import gap_in
from sudoku_cp.views.exports import Exporter
from sudoku_cp.views.publishing import render
from sudoku_cp.web import pictures
from sudoku_cp.web.drafts import Data, read_draft, require_whole

T = TypeVar("T")

EXPORTS = ("toml", "iss", "fpuzzles")


def part(body: Data, key: str, kind: type[T]) -> T:
    part: Any = body.get(key)
    if not isinstance(part, kind):
        raise InputError(f"the request lacks its '{key}'")
    return part


def picture(body: Data) -> Data:
    """The draft as it stands, with what is wrong with its rules."""
    entry, places, faults = read_draft(part(body, "draft", dict))
    puzzle = entry.require()
    return {
        "picture": pictures.picture(puzzle),
        "places": places,
        "faults": [fault._asdict() for fault in faults],
        "rules": [{"meaning": rule.describe(), "gap": gap_in(rule)} for rule in puzzle.rules],
        "boxes": puzzle.geometry.boxes,
    }


def step(body: Data) -> Data:
    puzzle = require_whole(part(body, "draft", dict)).require()
    try:
        return {"picture": pictures.at_step(puzzle, part(body, "steps", list))}
    except (LookupError, TypeError, ValueError, AttributeError):
        raise InputError("these are not steps of this puzzle") from None


def export(body: Data) -> Data:
    """A `solution` goes with a link, so that SudokuPad can tell a solver who has finished."""
    entry, to = require_whole(part(body, "draft", dict)), body.get("to")
    if to == "svg":
        return {"text": render(entry, "svg"), "warnings": []}
    if to not in EXPORTS:
        raise InputError(f"the page exports svg, {', '.join(EXPORTS)}")
    if to == "fpuzzles":
        return _link(with_solution(replace(entry, solution=None), str(body.get("solution") or "")))
    return {"text": Exporter(to).write(entry).decode(), "warnings": []}


def _link(entry: Entry) -> Data:
    """Nothing is solved here: the link has the entry's solution, or none."""
    exporter = Exporter("fpuzzles", solution=None if entry.solution else False)
    warnings = [] if entry.solution else ["it holds no solution, as no unique one is known"]
    try:
        link = exporter.write(entry)
    except UnsupportedError:
        link = replace(exporter, as_drawings=True).write(entry)
        warnings.append("rules that f-puzzles lacks are in it as drawings and words only")
    return {"text": link.decode(), "warnings": warnings}


def warm_up() -> None:
    picture({"draft": {"version": 1, "rule": [{"kind": "odd", "cell": "r1c1"}]}})
