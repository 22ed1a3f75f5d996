"""Free text to records, in three passes: what each line is, which rows make a grid, and what
the prose between the records is."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice
from typing import Any, TypeAlias

from sudoku_cp.formats.containers.drawings import GAP, Notes, Part, Run, join_rows
from sudoku_cp.formats.containers.prose import SECTION, place_prose
from sudoku_cp.formats.entry import ReadOptions
from sudoku_cp.formats.layouts.games import saved_game
from sudoku_cp.formats.layouts.grid import map_aside
from sudoku_cp.formats.layouts.line import read_line
from sudoku_cp.formats.layouts.rows import DrawnRow, as_row, is_border, readings
from sudoku_cp.formats.layouts.symbols import ANNOTATION, plain
from sudoku_cp.formats.layouts.unread import is_map, rule_in_line
from sudoku_cp.formats.records import Aside, Board, Line, Piece, Record, Setter, left_out
from sudoku_cp.formats.setters.signs import is_variant
from sudoku_cp.formats.stream import lines_of
from sudoku_cp.model.geometry import CLASSIC, MIN_SIZE

Lines: TypeAlias = "Iterable[Line | Piece]"

_COMMENT = re.compile(
    r"\s*(?:#|//|%|```|; [^;]*$|sep=.$|(?:Number of [\w /]+|Difficulty): +\w+\s*$)"
)
"""The usual marks, Excel's note of the delimiter, and the statistics that qqwing prints."""
_PLAYERS_SECTION = re.compile("(?i)state|pencil ?marks|candidates|colou?rs|moves|undo")
_LETTERS = re.compile(r"[A-Za-z\s,;|]+")


def is_comment(text: str) -> bool:
    return bool(_COMMENT.match(text))


def read_text(lines: Lines, options: ReadOptions, in_pairs: bool = False) -> Iterator[Piece]:
    """What is no `Line` passes through in its place. With `in_pairs`, each puzzle a line has its
    solution or its regions on the next."""
    parts = _without_maps(_parts(lines, options))
    for piece in place_prose(join_rows(parts, options), options):
        if in_pairs and isinstance(piece, Record) and isinstance(piece.content, Board):
            cells, line = piece.content.cells, piece.line or 0
            piece = map_aside(cells, line) if is_map(cells) else piece._replace(waits=True)
        yield piece


def _parts(lines: Lines, options: ReadOptions) -> Iterator[Part]:
    is_sadman = is_players = False  # after [Puzzle]; and there, in a section such as [State]
    for line in lines:
        if isinstance(line, Record | Aside):
            yield line
        elif not isinstance(line, Line):
            if line.geometry == CLASSIC:  # too long to be the rows of a grid
                yield line
            elif not is_players:
                yield Run(line, _parts(lines_of(line), options))
        elif section := SECTION.fullmatch(line.text.strip()):
            is_ours = section[1].lower() in ("puzzle", "solution")
            is_players = is_sadman and bool(_PLAYERS_SECTION.fullmatch(section[1]))
            is_sadman |= is_ours
            if is_players:
                name = section[0]
                warning = f"what a player entered in {name}, on line {line.number}, was left out"
                yield Aside(line.number, warning)
            else:
                yield Notes("") if is_ours else line
        elif is_comment(line.text):
            yield Aside(header=line.raw)
        elif not is_players:
            yield from _parts_of(line, options)


def _parts_of(line: Line, options: ReadOptions) -> Sequence[Part]:
    """What one line is. Prose stays a `Line`."""
    text = plain(line.text)
    bare = text.strip()
    if not bare and text.count("\t") < MIN_SIZE - 1:  # more are a sheet's empty row
        return [GAP]
    if ANNOTATION.match(bare) and not ANNOTATION.sub("", bare).strip():
        return [Notes(bare)]
    if is_variant(bare):
        return [Record(Setter("text", bare), line.number, line.raw)]
    if not re.search("[0-9.]{16}", bare) and (rule := rule_in_line(bare)):
        return [Aside(line.number, unread_rule=rule)]
    if options.kind != "line" and (drawn := _drawn_parts(line, text, options)) is not None:
        return drawn
    record = saved_game(bare) or read_line(bare, options)
    return [record._replace(line=line.number, text=line.raw) if record else line]


def _drawn_parts(line: Line, text: str, options: ReadOptions) -> list[Part] | None:
    """If the line is a row or a border of a grid: the text beside it, and the row."""
    for drawn, side in readings(text):
        row = as_row(line, drawn, options)
        if row or is_border(drawn):
            parts: list[Part] = []
            if side:
                parts.append(left_out(line.number, side))
            if row:
                parts.append(row)
            return parts
    return None


def _without_maps(parts: Iterable[Part]) -> Iterator[Part]:
    """Lines of letters may pass for prose one by one, and together be a map of regions."""

    def letters(part: Part) -> str:
        is_lettered = isinstance(part, Line | DrawnRow) and _LETTERS.fullmatch(part.text)
        return re.sub(r"\W", "", is_lettered[0]) if is_lettered else ""

    for width, run in groupby(parts, lambda part: len(letters(part))):
        square: list[Any] = list(islice(run, width))
        if width and is_map(cells := "".join(map(letters, square))):
            first = square[0].line if isinstance(square[0], DrawnRow) else square[0]
            square = [map_aside(cells, first.number)]
        yield from chain(square, run)  # noqa: B031
