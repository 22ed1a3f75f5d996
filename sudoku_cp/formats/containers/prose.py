"""What the prose between the records of free text is: a title, a remark or a broken puzzle."""

import re
from collections.abc import Iterable, Iterator

from sudoku_cp.formats.containers.drawings import MOST_HELD
from sudoku_cp.formats.entry import ReadOptions
from sudoku_cp.formats.records import Aside, Fault, Line, Piece, Record, left_out

SECTION = re.compile(r"\[([A-Za-z][A-Za-z ]*)\]")
_REMARK = re.compile(r"[A-Za-z][A-Za-z /]{2,40}: +\S.{0,40}")


def place_prose(pieces: "Iterable[Line | Piece]", options: ReadOptions) -> Iterator[Piece]:
    """Each `Line` becomes a title or a warning; among puzzles a line, it is a broken one."""
    prose: list[Line] = []
    title: str | None = None  # above the last record, once there is one
    among_lines = options.kind == "line"
    for piece in pieces:
        if isinstance(piece, Line):
            prose.append(piece)
            if len(prose) > MOST_HELD:
                yield _stray(prose.pop(0), among_lines)
            continue
        if isinstance(piece, Record):
            above = prose[-1].text.strip(" \t,;") if prose else ""
            if above and _is_title(above, title or "", piece):
                title_line = prose.pop()
                piece = _titled(piece, above, title_line.number, title)
                title = above
            elif title is None or piece.waits:
                title = above
            is_on_one_line = not piece.waits
            for line in prose:
                yield _stray(line, among_lines and is_on_one_line)
            prose, among_lines = [], is_on_one_line
        yield piece
    for line in prose:
        yield _stray(line, among_lines)


def _is_title(text: str, earlier: str, record: Record) -> bool:
    """Any prose may head a grid. A line's title is the earlier one with another number."""
    if record.waits:
        return not _REMARK.fullmatch(text)
    is_alike = re.sub("[0-9]+", "#", text) == re.sub("[0-9]+", "#", earlier)
    return is_alike and (text != earlier or text.endswith(":"))


def _titled(record: Record, title: str, line: int, earlier: str | None) -> Record:
    """A title that breaks the file's habit may be junk in place of a puzzle, and gets a warning."""
    is_usual = earlier not in ("", title) if record.waits else _counts_on(earlier or "", title)
    is_heading = title.endswith((":", "]")) or title.lower() == "solution"
    if not is_usual and not is_heading:
        warning = f"{title!r:.60} on line {line} was read as a title"
        record = record._replace(warnings=(warning, *record.warnings))
    return record._replace(name=record.name or SECTION.sub(r"\1", title))


def _counts_on(earlier: str, title: str) -> bool:
    """Whether a title's number is the next after the earlier one's, or neither has a number."""
    before = _first_number(earlier)
    return _first_number(title) == (None if before is None else before + 1)


def _first_number(text: str) -> int | None:
    found = re.search("[0-9]{1,9}", text)
    return int(found[0]) if found else None


def _stray(line: Line, among_lines: bool) -> Record | Aside:
    text = line.text.strip()
    if among_lines and not _REMARK.fullmatch(text) and not SECTION.fullmatch(text):
        return Record(Fault(f"{text!r:.50} is not a puzzle"), line.number)
    return left_out(line.number, text, line.raw)
