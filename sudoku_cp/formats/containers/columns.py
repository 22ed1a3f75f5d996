"""Finding a table's header and columns, from its first rows."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, TypeAlias

from sudoku_cp.errors import InputError
from sudoku_cp.formats.containers import roles
from sudoku_cp.formats.containers.roles import GRIDS, Holds, find_names, text_holds, unwrap
from sudoku_cp.formats.entry import ReadOptions
from sudoku_cp.formats.frames import Column, Frame, distinct_names
from sudoku_cp.formats.layouts import masks
from sudoku_cp.formats.layouts.boxes import is_sound
from sudoku_cp.formats.layouts.line import ALIKE
from sudoku_cp.formats.layouts.symbols import cell_text, commonest, is_blank
from sudoku_cp.formats.layouts.unread import holds_rule, may_hold_rule
from sudoku_cp.formats.records import Aside, Board, Cells, Fault, Record, Setter
from sudoku_cp.model.geometry import MAX_SIZE, MIN_SIZE, size_for

Fields: TypeAlias = Sequence[str]

LATEST_HEADER = 30  # rows; titles and notes above a header take fewer
_GUESSED = "was read as the header"


class Columns(NamedTuple):
    """Where a table keeps things. A grid takes one column, or one for each cell."""

    names: tuple[str, ...]  # no two alike
    puzzle: range
    solution: range = range(0)
    name: int | None = None
    definition: int | None = None  # in our own records
    rules: tuple[tuple[int, str], ...] = ()  # the columns that may state one, and their names
    header: int | None = None  # which row it is
    warnings: tuple[str, ...] = ()

    @property
    def width(self) -> int:
        return len(self.names)

    def frame(self, columns: Sequence[Column]) -> Frame:
        names, puzzle, solution = self.names, self.puzzle, self.solution
        return Frame(
            dict(zip(names, columns, strict=False)),
            names[puzzle.start : puzzle.stop],
            names[solution.start : solution.stop],
            None if self.name is None else names[self.name],
        )

    def record(self, fields: Fields, line: int, text: bytes | None = None) -> Record:
        def at(column: int | None) -> str:
            return fields[column].strip() if column is not None and column < len(fields) else ""

        if len(fields) < self.puzzle.stop:
            return Record(Fault(f"the row has {len(fields)} fields, expected {self.width}"), line)
        if at(self.definition):
            content: roles.Content = Setter("definition text", at(self.definition))
        elif len(self.puzzle) > 1:
            content = Board([cell_text(fields[k]) for k in self.puzzle])
        else:
            content = roles.content_of(at(self.puzzle.start), self.definition is not None)
        cells = [cell_text(at(k)) for k in self.solution] if len(self.solution) > 1 else None
        stated = cells or unwrap(at(self.solution.start) if self.solution else "")
        rules = tuple(name for k, name in self.rules if holds_rule(name, at(k)))
        row = self.frame([[field] for field in (*fields, *[""] * (self.width - len(fields)))]), 0
        name = at(self.name) or None
        return Record(content, line, text, name, stated, unread_rules=rules, row=row)

    def asides(self, line: int) -> Iterator[Aside]:
        return (Aside(line, warning) for warning in self.warnings)


def as_field(value: object) -> str:
    """A value of any type as the text of a field."""
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    if hasattr(value, "tolist"):
        return as_field(value.tolist())
    return json.dumps(value, default=str) if isinstance(value, list | tuple) else cell_text(value)


def stated_in(value: object) -> Cells | None:
    """The solution that a field of any type states."""
    return unwrap(value if isinstance(value, str) else as_field(value))


def named_columns(names: Fields, rows: Sequence[Fields], options: ReadOptions) -> Columns:
    """The columns of a table that is known to have these names."""
    header = [f"c{name}" if name.isdigit() and len(names) > MAX_SIZE else name for name in names]
    columns = _under_header([header, *rows], 0, options)
    at = columns.puzzle.start
    is_named = options.column or find_names((names[at],), roles.PUZZLE_NAMES)
    has_grids = any(text_holds(row[at], options) in GRIDS for row in rows)
    if rows and len(columns.puzzle) == 1 and not (is_named or has_grids):
        raise InputError(f"no column holds puzzles; --column names one of {', '.join(names):.200}")
    warnings = tuple(warning for warning in columns.warnings if not warning.endswith(_GUESSED))
    return columns._replace(names=distinct_names(names), warnings=warnings)


def find_columns(rows: Sequence[Fields], options: ReadOptions) -> Columns | None:
    """The columns of the table that these first rows begin, if they begin one."""
    for at, row in enumerate(rows[:LATEST_HEADER]):
        if any(text_holds(field, options) in GRIDS for field in set(row)):
            above = rows[at - 1] if at else []
            is_wide = sum(map(bool, above)) > 1 and abs(len(above) - len(row)) <= 1
            if is_wide and not any(field.strip().isdigit() for field in above):
                return _under_header(rows, at - 1, options)
            return _by_content(rows[at:], options)
        below = rows[at + 1 :]
        if _spans(row, below, options) or _names_puzzles(row, below, options):
            return _under_header(rows, at, options)
    return None


def _names_puzzles(row: Fields, below: Sequence[Fields], options: ReadOptions) -> bool:
    """Whether the row has the name of a puzzle's column, and is no title with such a word."""
    columns = find_names(tuple(row), (options.column,) if options.column else roles.PUZZLE_NAMES)
    if columns and len(row) > 1 and (not below or find_names(tuple(row), roles.SOLUTION_NAMES)):
        return True
    if not columns or not below or commonest(map(len, below)) - len(row) not in (0, 1):
        return False
    fields = [other[k] for k in columns for other in below if k < len(other)]
    if len(row) == 1 and not options.column:  # then every row must be one bare puzzle
        fields = fields[:1] if all(re.fullmatch(r"\s*[^\s,;|:]{65,}\s*", f) for f in fields) else []
    return any(text_holds(field, options) in GRIDS for field in fields)


def _spans(header: Fields, rows: Sequence[Fields], options: ReadOptions) -> list[range]:
    """Runs of numbered headings, such as cell0 to cell80, that give each cell a column."""
    if len(header) < MIN_SIZE**2:
        return []
    spans, start = [], 0
    for stem, run in groupby(header, key=lambda name: re.sub(r"[0-9]+", "#", name.strip())):
        span = range(start, start + len(list(run)))
        if "#" in stem and stem.strip("#.-") and _holds_whole_grids(span, rows, options):
            spans.append(span)
        start = span.stop
    return spans


def _holds_whole_grids(span: range, rows: Sequence[Fields], options: ReadOptions) -> bool:
    """Sixteen columns hold 4x4 grids if no digit is above 4, and they make no sound 16x16 one."""
    width = len(span)
    size = size_for(width)
    if not size or width > MAX_SIZE:
        return bool(size)
    if options.size:
        return options.size == size
    cells = [cell_text(field) for row in rows for field in row[span.start : span.stop]]
    givens = ["" if is_blank(cell) else cell for cell in cells]
    digits = set(givens) - {""}
    is_one_large_grid = len(givens) >= width**2 and is_sound(givens[: width**2], width, size)
    return bool(digits) and digits <= set("123456789"[:size]) and not is_one_large_grid


def _holdings(rows: Sequence[Fields], width: int, options: ReadOptions) -> tuple[Holds, ...]:
    """What each column holds. Digits that are far fewer than another column's are an id."""
    columns = [[row[k] for row in rows if k < len(row)] for k in range(width)]
    found = [[(text_holds(field, options), len(field)) for field in fields] for fields in columns]
    lengths = [max((n for held, n in column if held in GRIDS), default=0) for column in found]
    least = max(1, min(ALIKE * max(lengths), MAX_SIZE + 1))

    def holding(column: list[Holds], length: int) -> Holds:
        if length >= least:
            return max((Holds.FULL, Holds.PUZZLE), key=column.count)
        return Holds.NUMBER if 2 * column.count(Holds.NUMBER) > len(column) else Holds.OTHER

    return tuple(holding([h for h, _ in c], n) for c, n in zip(found, lengths, strict=True))


def _under_header(rows: Sequence[Fields], at: int, options: ReadOptions) -> Columns:
    header, rows = rows[at], rows[at + 1 :]
    width = max(commonest(map(len, rows)) if rows else 0, len(header))
    names = (*map(str.strip, header), *[""] * (width - len(header)))
    is_ours = {"puzzle", "solution", "definition"} <= set(names)
    definition = names.index("definition") if is_ours else None
    holds = _holdings(rows, width, options)
    if definition is not None:  # it goes with some puzzles, and is no rival to their column
        holds = (*holds[:definition], Holds.OTHER, *holds[definition + 1 :])
    puzzle, solution, name, warnings = roles.choose(names, holds, options)
    distinct = distinct_names(names)
    if spans := _spans(header, rows, options):
        return Columns(distinct, spans[0], spans[1] if spans[1:] else range(0), name, header=at)
    if puzzle is None:  # there are only solutions, or a named column of numbers
        grids = [k for k, held in enumerate(holds) if held in GRIDS]
        puzzle, solution = next(iter([*grids, *find_names(names, roles.PUZZLE_NAMES)]), 0), None
    if not find_names(names, (*roles.PUZZLE_NAMES, *roles.SOLUTION_NAMES, *roles.TITLE_NAMES)):
        warnings += () if options.column else (f"{', '.join(header)!r:.60} {_GUESSED}",)
    if holds[puzzle] is Holds.FULL:
        warnings += _unread_masks(names, rows)
    rules = tuple(
        (k, label or "rules")
        for k, label in enumerate(names)
        if k not in (puzzle, solution, name) and not is_ours
        if may_hold_rule(label) or any(holds_rule(label, row[k]) for row in rows if k < len(row))
    )
    return Columns(distinct, _span(puzzle), _span(solution), name, definition, rules, at, warnings)


def _unread_masks(names: Fields, rows: Sequence[Fields]) -> tuple[str, ...]:
    """A warning for each column that may pick the givens out of a full board."""
    first = zip(names, rows[0], strict=False)
    return tuple(masks.doubt_of(name) for name, field in first if masks.as_mask(field))


def _by_content(rows: Sequence[Fields], options: ReadOptions) -> Columns | None:
    """With no header, it is a table if most rows are alike."""
    width = commonest(map(len, rows))
    alike = [row for row in rows if len(row) == width]
    holds = _holdings(alike, width, options)
    puzzle, solution, _, _ = roles.choose(("",) * width, holds, options)
    if puzzle is None or 2 * len(alike) <= len(rows):
        return None
    if solution is None:  # one with blanks left in it
        solution = next((k for k, held in enumerate(holds) if held in GRIDS and k != puzzle), None)
    others = [k for k in range(width) if k not in (puzzle, solution)]
    rules = tuple((k, "rules") for k in others if any(holds_rule("", row[k]) for row in alike))
    name = 0 if 0 in others else None
    known = {name: "name", solution: "solution", puzzle: "puzzle"}
    names = distinct_names(known.get(k, "") for k in range(width))
    return Columns(names, _span(puzzle), _span(solution), name, rules=rules)


def _span(column: int | None) -> range:
    return range(0) if column is None else range(column, column + 1)
