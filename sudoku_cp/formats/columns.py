"""Finding a table's columns, by its header or by what they hold."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from sudoku_cp.errors import InputError
from sudoku_cp.formats.entry import Entry, ReadOptions, amended
from sudoku_cp.formats.fields import (
    LIKELY_SOLUTION_NAMES,
    PUZZLE_NAMES,
    SOLUTION_NAMES,
    TITLE_NAMES,
    find_name,
    holds_puzzle,
    own_options,
    read_field,
    unwrap,
)
from sudoku_cp.formats.rows import cell_text, commonest
from sudoku_cp.formats.setters.definition import read_definition_text
from sudoku_cp.formats.symbols import has_blank, make_entry, with_solution
from sudoku_cp.model.geometry import size_for


@dataclass(frozen=True)
class Columns:
    """Where a table keeps things. A grid takes one column, or one for each cell."""

    width: int
    puzzle: range
    solution: range = range(0)
    name: int | None = None
    definition: int | None = None
    """Set for our own records."""
    header: int | None = None
    """Which row is the header."""
    warning: str | None = None

    def read(self, fields: Sequence[str], options: ReadOptions) -> Entry:
        def at(column: int | None) -> str:
            return fields[column] if column is not None and column < len(fields) else ""

        if len(fields) < self.puzzle.stop:
            raise InputError(f"the row has {len(fields)} fields, expected {self.width}")
        stated = (
            [cell_text(at(k)) for k in self.solution]
            if len(self.solution) > 1
            else unwrap(at(next(iter(self.solution), None)))
        )
        if at(self.definition).strip():
            entry = with_solution(read_definition_text(at(self.definition), options), stated)
        elif len(self.puzzle) > 1:
            entry = make_entry([cell_text(fields[k]) for k in self.puzzle], options, stated)
        else:
            text = fields[self.puzzle.start]
            entry = read_field(
                text, options if self.definition is None else own_options(text, options), stated
            )
        return amended(entry, name=at(self.name).strip() or entry.name)


def find_columns(rows: Sequence[Sequence[str]], options: ReadOptions) -> Columns | None:
    """The columns of the table that these first rows begin, if they begin one."""
    for at, row in enumerate(rows[:30]):
        if any(holds_puzzle(field, options) for field in row):
            above = rows[at - 1] if at else []
            if (
                sum(map(bool, above)) > 1
                and abs(len(above) - len(row)) <= 1
                and not any(f.strip().isdigit() for f in above)
            ):
                return _with_header(above, at - 1, rows[at:], options)
            return _by_content(rows[at:], options)
        if _is_header(row, rows[at + 1 :], options):
            return _with_header(row, at, rows[at + 1 :], options)
    return None


def _is_header(row: Sequence[str], below: Sequence[Sequence[str]], options: ReadOptions) -> bool:
    if _spans(row):
        return True
    for column in find_name(row, PUZZLE_NAMES, options.column):
        fields = [other[column] for other in below if column < len(other)]
        if len(row) > 1 and (not below or find_name(row, SOLUTION_NAMES)):
            return True
        alike = below and commonest(map(len, below)) - len(row) in (0, 1)
        if alike and any(
            holds_puzzle(field, options) for field in fields[: 1 if len(row) == 1 else None]
        ):
            return (
                len(row) > 1 or bool(options.column) or all(_is_one_word(field) for field in fields)
            )
    return False


def _is_one_word(field: str) -> bool:
    return len(field.split()) <= 1 and len(field) > 64 and not re.search("[,;|:]", field)


def _spans(header: Sequence[str]) -> list[range]:
    """Runs of numbered headings, such as cell0 to cell80, that give each cell a column."""
    spans, start = [], 0
    for stem, run in groupby(header, key=lambda name: re.sub(r"[0-9]+", "#", name.strip())):
        count = len(list(run))
        if "#" in stem and stem.strip("#.-") and count > 64 and size_for(count):
            spans.append(range(start, start + count))
        start += count
    return spans


def _chosen(header: Sequence[str], chosen: str | None, option: str, width: int) -> list[int]:
    if chosen is None:
        return []
    if named := find_name(header, (), chosen):
        return named[:1]
    if chosen.isdecimal() and len(chosen) < 6 and 1 <= int(chosen) <= width:
        return [int(chosen) - 1]
    known = ", ".join(header) or f"numbered 1 to {width}"
    raise InputError(f"{option}: there is no column {chosen!r}; the columns are {known:.200}")


def _grid_columns(
    rows: Sequence[Sequence[str]], width: int, options: ReadOptions
) -> tuple[list[int], list[int]]:
    """The columns that mostly hold grids with blanks, and those that mostly hold full ones."""
    grids = {}
    for column in range(width):
        fields = [unwrap(row[column]) for row in rows if column < len(row)]
        if found := [field for field in fields if holds_puzzle(field, options)]:
            grids[column] = found
    longest = max((len(found[0]) for found in grids.values()), default=0)
    grids = {k: found for k, found in grids.items() if len(found[0]) >= min(0.8 * longest, 70)}
    blank = [k for k, found in grids.items() if 2 * sum(map(has_blank, found)) > len(found)]
    return blank, [k for k in grids if k not in blank]


def _with_header(
    header: Sequence[str], at: int, rows: Sequence[Sequence[str]], options: ReadOptions
) -> Columns:
    width = max(commonest(map(len, rows)) if rows else 0, len(header))
    name = next(iter(find_name(header, TITLE_NAMES)), None)
    if spans := _spans(header):
        return Columns(width, spans[0], spans[1] if spans[1:] else range(0), name, header=at)
    blank, full = _grid_columns(rows, width, options)
    grids, named = [*blank, *full], find_name(header, PUZZLE_NAMES)
    likely = [k for k in find_name(header, LIKELY_SOLUTION_NAMES) if k in grids]
    answers = find_name(header, SOLUTION_NAMES) + likely
    puzzles = (
        _chosen(header, options.column, "--column", width)
        or [k for k in named if k in grids]
        or [k for k in grids if k not in answers]
        or named
        or grids
    )
    solutions = (
        _chosen(header, options.solution_column, "--solution-column", width)
        or [k for k in answers if k != puzzles[0]]
        or [k for k in full if k != puzzles[0]]
    )
    own = find_name(header, ["definition"]) if {"puzzle", "solution"} <= set(header) else []
    warning = _doubt(header, [k for k in puzzles if k in blank], "--column") or _doubt(
        header, solutions, "--solution-column"
    )
    return Columns(
        width, _first(puzzles), _first(solutions), name, own[0] if own else None, at, warning
    )


def _first(columns: Sequence[int]) -> range:
    return range(columns[0], columns[0] + 1) if columns else range(0)


def _doubt(header: Sequence[str], columns: Sequence[int], option: str) -> str | None:
    if len(columns) < 2 or max(columns) >= len(header):
        return None
    return f"column {header[columns[0]]!r} was read, not {header[columns[1]]!r}; {option} decides"


def _by_content(rows: Sequence[Sequence[str]], options: ReadOptions) -> Columns | None:
    """With no header, it is a table if most rows are alike."""
    width = commonest(map(len, rows))
    alike = [row for row in rows if len(row) == width]
    blank, full = _grid_columns(alike, width, options)
    grids = _chosen([], options.column, "--column", width) or [*blank, *full]
    if not grids or 2 * len(alike) <= len(rows):
        return None
    chosen = _chosen([], options.solution_column, "--solution-column", width)
    puzzle, solution = (
        _first(grids),
        _first(chosen or [k for k in (*full, *blank) if k != grids[0]]),
    )
    return Columns(width, puzzle, solution, None if 0 in (*puzzle, *solution) else 0)
