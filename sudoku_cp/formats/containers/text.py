"""Free text to records, in three passes: what each line is, which rows make a grid, and what
the prose between the records is."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice
from typing import Any, TypeAlias

from sudoku_cp.formats.containers.drawings import GAP, MOST_HELD, Notes, Part, Run, join_rows
from sudoku_cp.formats.entry import ReadOptions
from sudoku_cp.formats.layouts.games import saved_game
from sudoku_cp.formats.layouts.grid import map_aside
from sudoku_cp.formats.layouts.line import read_line
from sudoku_cp.formats.layouts.rows import DrawnRow, as_row, is_border, readings
from sudoku_cp.formats.layouts.symbols import ANNOTATION, plain
from sudoku_cp.formats.layouts.unread import is_map, rule_in_line
from sudoku_cp.formats.records import Aside, Board, Fault, Line, Piece, Record, Setter, left_out
from sudoku_cp.formats.setters.signs import is_variant
from sudoku_cp.formats.stream import lines_of
from sudoku_cp.model.geometry import CLASSIC

Lines: TypeAlias = "Iterable[Line | Piece]"

_COMMENT = re.compile(r"\s*(?:#|//|%|```|; [^;]*$|(?:Number of [\w /]+|Difficulty): +\w+\s*$)")
"""The usual marks, and the statistics that qqwing prints."""
_SECTION = re.compile(r"\[([A-Za-z][A-Za-z ]*)\]")
_PLAYERS_SECTION = re.compile("(?i)state|pencil ?marks|candidates|colou?rs|moves|undo")
_LETTERS = re.compile(r"[A-Za-z\s,;|]+")
_REMARK = re.compile(r"[A-Za-z][A-Za-z /]{2,40}: +\S.{0,40}")


def is_comment(text: str) -> bool:
    return bool(_COMMENT.match(text))


def read_text(lines: Lines, options: ReadOptions, in_pairs: bool = False) -> Iterator[Piece]:
    """What is no `Line` passes through in its place. With `in_pairs`, each puzzle a line has its
    solution or its regions on the next."""
    for piece in _place_prose(join_rows(_without_maps(_parts(lines, options)), options), options):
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
        elif section := _SECTION.fullmatch(line.text.strip()):
            is_ours = section[1].lower() in ("puzzle", "solution")
            is_players = is_sadman and bool(_PLAYERS_SECTION.fullmatch(section[1]))
            is_sadman |= is_ours
            warning = f"what a player entered in {section[0]}, on line {line.number}, was left out"
            yield Aside(line.number, warning) if is_players else Notes("") if is_ours else line
        elif is_comment(line.text):
            yield Aside(header=line.raw)
        elif not is_players:
            yield from _parts_of(line, options)


def _parts_of(line: Line, options: ReadOptions) -> Sequence[Part]:
    """What one line is. Prose stays a `Line`."""
    text = plain(line.text)
    bare = text.strip()
    if not bare and text.count("\t") < 3:
        return [GAP]
    if ANNOTATION.match(bare) and not ANNOTATION.sub("", bare).strip():
        return [Notes(bare)]
    if is_variant(bare):
        return [Record(Setter("text", bare), line.number, line.raw)]
    if not re.search("[0-9.]{16}", bare) and (rule := rule_in_line(bare)):
        return [Aside(line.number, unread_rule=rule)]
    for drawn, side in () if options.kind == "line" else readings(text):
        if (row := as_row(line, drawn, options)) or is_border(drawn):
            return [*([left_out(line.number, side)] if side else []), *([row] if row else [])]
    record = saved_game(bare) or read_line(bare, options)
    return [record._replace(line=line.number, text=line.raw) if record else line]


def _without_maps(parts: Iterable[Part]) -> Iterator[Part]:
    """Lines of letters may pass for prose one by one, and together be a map of regions."""

    def letters(part: Part) -> str:
        is_lettered = isinstance(part, Line | DrawnRow) and _LETTERS.fullmatch(part.text)
        return re.sub(r"\W", "", is_lettered[0]) if is_lettered else ""

    for width, run in groupby(parts, lambda part: len(letters(part))):
        square: list[Any] = list(islice(run, width))
        if width and is_map(cells := "".join(map(letters, square))):
            square = [map_aside(cells, getattr(square[0], "line", square[0]).number)]
        yield from chain(square, run)  # noqa: B031


def _place_prose(pieces: Lines, options: ReadOptions) -> Iterator[Piece]:
    """Prose is a title, a heading or a remark; among puzzles a line, it is a broken one."""
    prose: list[Line] = []
    title: str | None = None  # above the last record, once there is one
    among_lines = options.kind == "line"
    for piece in pieces:
        if isinstance(piece, Line):
            prose.append(piece)
            yield from [_stray(prose.pop(0), among_lines)] if len(prose) > MOST_HELD else []
            continue
        if isinstance(piece, Record):
            above = prose[-1].text.strip(" \t,;") if prose else ""
            if above and _is_title(above, title or "", piece):
                piece, title = _titled(piece, above, prose.pop().number, title), above
            elif title is None or piece.waits:
                title = above
            yield from (_stray(line, among_lines and not piece.waits) for line in prose)
            prose, among_lines = [], not piece.waits
        yield piece
    yield from (_stray(line, among_lines) for line in prose)


def _is_title(text: str, earlier: str, record: Record) -> bool:
    """Any prose may head a grid. A line's title is the earlier one with another number."""
    if record.waits:
        return not _REMARK.fullmatch(text)
    is_alike = re.sub("[0-9]+", "#", text) == re.sub("[0-9]+", "#", earlier)
    return is_alike and (text != earlier or text.endswith(":"))


def _titled(record: Record, title: str, line: int, earlier: str | None) -> Record:
    """A title that breaks the file's habit may be junk in place of a puzzle, and gets a warning."""
    before, now = ([*map(int, re.findall("[0-9]{1,9}", t)[:1])] for t in (earlier or "", title))
    is_usual = earlier not in ("", title) if record.waits else [n + 1 for n in before] == now
    if not (is_usual or title.endswith((":", "]")) or title.lower() == "solution"):
        warning = f"{title!r:.60} on line {line} was read as a title"
        record = record._replace(warnings=(warning, *record.warnings))
    return record._replace(name=record.name or _SECTION.sub(r"\1", title))


def _stray(line: Line, among_lines: bool) -> Record | Aside:
    text = line.text.strip()
    if among_lines and not _REMARK.fullmatch(text) and not _SECTION.fullmatch(text):
        return Record(Fault(f"{text!r:.50} is not a puzzle"), line.number)
    return left_out(line.number, text, line.raw)
