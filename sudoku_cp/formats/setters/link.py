"""Writing a puzzle as a SudokuPad link that carries f-puzzles data."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote

from sudoku_cp.errors import InputError, UnsupportedError
from sudoku_cp.formats.entry import ReadOptions
from sudoku_cp.formats.setters.definition import refuse_custom_rules
from sudoku_cp.formats.setters.fpuzzles import LINES, OUTSIDE, SLANTS, SWITCHES, read_fpuzzles
from sudoku_cp.formats.setters.lzstring import compress
from sudoku_cp.model.geometry import Geometry, cell_name
from sudoku_cp.model.grid import Grid
from sudoku_cp.model.primitives import AllDifferent, Table
from sudoku_cp.model.puzzle import Puzzle
from sudoku_cp.model.rules import houses, lines, marks, outside, pairs, sums
from sudoku_cp.model.rules.base import Rule
from sudoku_cp.model.structure import Constraint

SITE = "https://sudokupad.app/fpuzzles"

# SudokuPad draws only the rules that f-puzzles itself has, so the others bring a drawing.
_LINE_COLOURS = {
    "renban": "#F067F0",
    "whispers": "#67F067",
    "regionsumline": "#2ECBFF",
    "entropicline": "#FFCCAA",
    "modularline": "#33BBAA",
    "nabner": "#C9C883",
    "zipperline": "#C9A6F5",
    "doublearrow": "#A0A0A0",
    "slowthermometer": "#B8C4D8",
}
_INDEXER_COLOURS = {
    "columnindexer": "#C77C7C60",
    "rowindexer": "#7CC77C60",
    "boxindexer": "#7C7CC760",
}


def write_link(puzzle: Puzzle, name: str | None = None, solution: Grid | None = None) -> str:
    """The link. It is read back before it is given out, so that no rule is lost or changed."""
    refuse_custom_rules(puzzle, "an f-puzzles link")
    if not puzzle.geometry.is_usual or puzzle.geometry.variables:
        raise UnsupportedError(
            "an f-puzzles link holds only N x N grids with houses, the digits 1 to N and no named "
            "variables; try --to toml"
        )
    data: dict[str, Any] = defaultdict(list, size=puzzle.size, grid=_grid(puzzle))
    data |= {"title": name} if name else {}
    data |= {"solution": solution.flat} if solution else {}
    for rule in puzzle.rules:
        for key, clue in _clues(rule, puzzle.geometry):
            if clue is True:
                data[key] = True
            else:
                data[key].append(clue)
                for kind, drawing in _drawings(key, clue):
                    data[kind].append(drawing | {"fromConstraint": key})
    notes = dict.fromkeys(f"{rule.kind}: {rule.describe()}" for rule in puzzle.rules)
    data["ruleset"] = "\n".join(["Each row, column and region holds every digit once.", *notes])
    _refuse_changes(puzzle, data)
    return SITE + quote(compress(json.dumps(data, separators=(",", ":"))), safe="")


def _grid(puzzle: Puzzle) -> list[list[dict[str, Any]]]:
    geometry, usual = puzzle.geometry, Geometry.of(puzzle.size)
    jigsaw = next((rule.regions for rule in puzzle.rules if isinstance(rule, houses.Jigsaw)), ())
    default = {c: k for k, box in enumerate(usual.boxes or usual.rows) for c in box}
    regions = geometry.boxes or jigsaw or (() if usual.boxes else usual.rows)
    actual = {cell: number for number, region in enumerate(regions) for cell in region}
    cells: dict[str, dict[str, Any]] = {}
    for cell, given in zip(geometry.cells, puzzle.givens, strict=True):
        cells[cell] = {"value": given, "given": True} if given else {}
        if actual.get(cell) != default[cell]:
            cells[cell]["region"] = actual.get(cell)
    for cell, digits in puzzle.candidates:
        cells[cell] |= {"givenPencilMarks": list(digits), "centerPencilMarks": list(digits)}
    return [[cells[cell] for cell in row] for row in geometry.rows]


def _names(cells: Sequence[str]) -> list[str]:
    return [cell.upper() for cell in cells]


def _clues(rule: Rule, geometry: Geometry) -> Iterator[tuple[str, Any]]:
    """The keys and values that state a rule; none if f-puzzles has no such rule."""
    yield from ((key, True) for key, switch in SWITCHES.items() if switch == rule)
    cells = _names(getattr(rule, "cells", ()))
    if len(cells) > 1:
        yield from ((key, {"lines": [cells]}) for key, make in LINES.items() if make(cells) == rule)
    match rule:
        case houses.DisjointGroups():
            yield "disjointgroups", True
        case houses.Jigsaw() if not geometry.boxes:
            pass  # the grid's cells carry it
        case houses.Jigsaw() | houses.Windoku() | houses.ExtraRegion():
            yield from (
                ("extraregion", {"cells": _names(group)}) for group in rule.groups(geometry)
            )
        case pairs.NonConsecutive():
            yield "nonconsecutive", True
        case pairs.NegativeRatio() | pairs.NegativeXV():
            yield "negative", rule.kind.removeprefix("negative-")
        case sums.Cage(_, total):
            yield "killercage", {"cells": cells} | ({} if total is None else {"value": str(total)})
        case sums.Arrow(bulb, shaft):
            start = next((c for c in bulb if shaft[0] in geometry.neighbours(c)), bulb[-1])
            yield "arrow", {"cells": _names(bulb), "lines": [_names([start, *shaft])]}
        case sums.RegionSum(segments):
            yield "regionsumline", {"lines": [_names([c for segment in segments for c in segment])]}
        case lines.Whisper(_, difference):
            yield "whispers", {"lines": [cells], "value": str(difference)}
        case pairs.Difference(_, value) | pairs.Ratio(_, value):
            yield (
                rule.kind,
                {"cells": cells} | ({} if rule == type(rule)(cells) else {"value": str(value)}),
            )
        case pairs.XV(_, total) if total in (5, 10):
            yield "xv", {"cells": cells, "value": "X" if total == 10 else "V"}
        case marks.Odd(cell) | marks.Even(cell) | pairs.Extremum(cell):
            yield rule.kind, {"cell": cell.upper()}
        case marks.Clone(_, copy):
            yield "clone", {"cells": cells, "cloneCells": _names(copy)}
        case marks.Quadruple(_, digits):
            yield "quadruple", {"cells": cells, "values": list(digits)}
        case marks.Indexer(cell, axis):
            yield f"{axis}indexer", {"cells": [cell.upper()]}
        case outside.Outside():
            clue = {"cell": cell_name(*rule.place).upper(), "value": str(rule.value)}
            yield from ((key, clue) for key, kind in OUTSIDE.items() if kind is type(rule))
            for code in (code for code, direction in SLANTS.items() if direction == rule.direction):
                yield (
                    "littlekillersum",
                    clue | {"direction": code, "cells": _names(rule.line(geometry))},
                )


def _drawings(key: str, clue: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    if key in _LINE_COLOURS:
        colour, (path,) = _LINE_COLOURS[key], clue["lines"]
        yield "line", {"lines": [path], "outlineC": colour, "width": 0.3, "isNewConstraint": True}
        for end in {"doublearrow": [path[0], path[-1]], "slowthermometer": path[:1]}.get(key, []):
            yield (
                "circle",
                {
                    "cells": [end],
                    "baseC": "#FFFFFF",
                    "outlineC": colour,
                    "width": 0.8,
                    "height": 0.8,
                },
            )
    elif key in _INDEXER_COLOURS:
        colour = _INDEXER_COLOURS[key]
        yield (
            "rectangle",
            {"cells": clue["cells"], "baseC": colour, "outlineC": colour, "width": 1, "height": 1},
        )
    elif key in ("xsum", "skyscraper"):
        shape = {
            "cells": [clue["cell"]],
            "value": clue["value"],
            "fontC": "#000000",
            "baseC": "#FFFFFF",
        }
        yield (
            "circle" if key == "xsum" else "rectangle",
            shape | {"outlineC": "#000000", "width": 0.7, "height": 0.7},
        )


def _refuse_changes(puzzle: Puzzle, data: dict[str, Any]) -> None:
    try:
        copy = read_fpuzzles(data, ReadOptions()).require()
    except InputError as error:
        raise UnsupportedError(f"an f-puzzles link cannot hold this puzzle: {error}") from None
    ours, theirs = ({_meaning(c): c.rule for c in p.structure.constraints} for p in (puzzle, copy))
    changed = [
        rule
        for meaning, rule in (ours | theirs).items()
        if (meaning in ours) != (meaning in theirs)
    ]
    if changed or copy.domains != puzzle.domains:
        raise UnsupportedError(
            f"an f-puzzles link cannot hold {changed[0] if changed else 'these candidates'}; "
            "try --to toml"
        )


def _meaning(constraint: Constraint) -> object:
    primitive = constraint.primitive
    if isinstance(primitive, AllDifferent):
        return frozenset(constraint.cells)
    return (
        (constraint.cells, frozenset(primitive.rows)) if isinstance(primitive, Table) else primitive
    )
