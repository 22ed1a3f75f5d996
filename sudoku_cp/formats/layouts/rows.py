"""Lines that draw a grid: telling rows from borders and titles, and cutting rows into cells."""

import csv
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sudoku_cp.formats.entry import ReadOptions
from sudoku_cp.formats.layouts.pencilmarks import is_marked_row
from sudoku_cp.formats.layouts.symbols import BLANKS, cell_text, commonest, usual_symbols
from sudoku_cp.formats.records import Line
from sudoku_cp.model.geometry import MAX_SIZE, MIN_SIZE

LONGEST_ROW = 2000  # characters; 64 cells with wide margins take fewer
LONGEST_SIDED = 200  # a line with text beside its row was made for a screen
MOST_FIELDS = 80  # a row of a sheet, with its margins; 81 are a whole puzzle
LONGEST_NOTE = 30  # a longer field is no cell, label or note, but may be a puzzle

_BORDER = re.compile(r"[-+=|*.:'_~!\s]+")
_WORD = re.compile(r"[^\W\d_xX]{3}|^\s*[^\W\d_xX]{2,}[.:]?\s+#?[0-9]+\s*$")
_NO_ROW = re.compile(r"\d{4}([-/.])\d\d\1\d\d|\d\d([-/.])\d\d\2\d{4}|[IE][0-8]\d{2,4}")
"""A date, or a move in a Simple Sudoku file."""
_MARGIN = re.compile(r"^\s*(?:>+|\[[0-9]+,\]|(?i:row) ?[0-9]+ ?[:=])")
"""A quoted mail's mark, or a row's label."""
_BESIDE = (
    r"(?P<row>\s*[|+].*[|+])\s+(?P<side>[^|]*(?:[^\W\d_]{2}|\d:\d).*)",
    r"(?P<side>[^|+]*[^\W\d_]{2}[^|+]*?)\s\s+(?P<row>[|+].*[|+]\s*)",
    r"(?P<row>[-+=|.\d_* ]{8,}?\S)(?:\s\s+| (?=<))(?P<side>[^|]*[^\W\d_]{3}.*)",
)
"""Text to the right of a frame, to its left, or well to the right of a bare row."""


class DrawnRow(NamedTuple):
    line: Line
    text: str  # with a bar for every kind of upright
    fields: list[str] | None = None  # the cells, if commas, semicolons or tabs separate them
    is_doubtful: bool = False  # all dashes or the like: a border, or a row of such blanks

    @property
    def tokens(self) -> list[str]:
        return self.text.replace("|", " ").split()


def is_border(text: str) -> bool:
    return bool(_BORDER.fullmatch(text))


def readings(text: str) -> Iterator[tuple[str, str]]:
    """The ways to part a line into what may be a row or a border, and text that stands beside."""
    yield text, ""
    if len(text) < LONGEST_SIDED and not re.search("[0-9.]{16}", text):
        found = (re.fullmatch(pattern, text) for pattern in _BESIDE)
        yield from ((match["row"], match["side"]) for match in found if match)


def as_row(line: Line, text: str, options: ReadOptions) -> DrawnRow | None:
    """The line as one row of a grid, if it could be one."""
    if len(text) > LONGEST_ROW or "@" in text or _NO_ROW.fullmatch(text.strip()):
        return None
    if _has_rows(text.split("/")) or _has_rows(text.split(";")):
        return None
    text = _MARGIN.sub("", text)
    if re.fullmatch(r"\s*(?:\[[^\[\],]{1,2}\]\s*){4,}", text):  # each cell in brackets
        text = re.sub(r"\]\s*\[|[\[\]]", "|", text)
    if fields := _fields(text):
        return DrawnRow(line, text, fields)
    text = re.split(r"\s(?:#|//)", text)[0]
    if "|" in text:
        text = re.sub(r"\*\*(\w+)\*\*|&nbsp;", r"\1", text)
    if is_border(text):
        marks = set(text) - set("|! \t")
        is_blanks = len(marks) <= 1 and marks <= set(BLANKS)
        return (
            DrawnRow(line, text.replace("!", "|"), None, bool(marks - {"."})) if is_blanks else None
        )
    row = DrawnRow(line, re.sub("[:!]", "|", text) if re.search("[|!]| : ", text) else text)
    return row if _is_plausible(row, options) or is_marked(row) else None


def is_marked(row: DrawnRow) -> bool:
    """Whether it is a row of pencilmarks, with or without a label."""
    cells = [field or "." for field in row.fields] if row.fields else row.tokens
    return len(cells) <= 26 and (is_marked_row(cells) or is_marked_row(cells[1:]))


def _has_rows(parts: Sequence[str]) -> bool:
    return len(parts) >= MIN_SIZE and all(len(re.sub(r"[\s,]", "", p)) == len(parts) for p in parts)


def _fields(text: str) -> list[str] | None:
    delimiters = [mark for mark in ",;\t/" if text.count(mark) >= MIN_SIZE - 1]
    if "|" in text or (len(delimiters) > 1 and len(text) > 120):  # one for cells and one for rows
        return None
    for delimiter in (mark for mark in delimiters if mark != "/"):
        fields = [cell_text(field) for field in next(csv.reader([text], delimiter=delimiter))]
        words = [field for field in fields if len(field) > 2]
        are_cells = 2 * len(words) < len(fields) or is_marked_row([f for f in fields if f])
        if are_cells and len(fields) <= MOST_FIELDS and all(len(w) < LONGEST_NOTE for w in words):
            return fields
    return None


def _is_plausible(row: DrawnRow, options: ReadOptions) -> bool:
    tokens = row.tokens
    characters, longest = "".join(tokens), max(map(len, tokens), default=0)
    if row.text.count("|") >= 2 and longest <= 2:
        return len(tokens) <= MAX_SIZE + 1
    width = len(tokens) if len(tokens) >= 9 and longest <= 2 else len(characters)
    has_remark = (longest >= 16 and len(tokens) > 1) or (len(tokens) >= 16 and longest > 2)
    if has_remark or not MIN_SIZE <= width <= MAX_SIZE + 1:
        return False
    known = sum(map(usual_symbols(options.symbols).__contains__, characters))
    if known == len(characters) or (known >= 0.6 * len(characters) and not _WORD.search(row.text)):
        return True
    # What is left is a title, or a row of letters: in one case, with blanks or without a repeat.
    symbols = "".join(character for character in characters if character not in BLANKS)
    is_even = longest <= 2 or len(set(map(len, tokens))) == 1
    is_one_case = symbols.isalnum() and (symbols.isupper() or symbols.islower())
    is_row = len(symbols) < 0.9 * len(characters) or len(set(symbols)) == len(symbols)
    return width >= 9 and is_even and is_one_case and is_row


def cut(rows: Sequence[DrawnRow]) -> list[tuple[DrawnRow, list[str]]]:
    """Cut neighbouring rows into cells, all in one style, and leave out the borders among them."""
    firm = [row for row in rows if not row.is_doubtful]
    if not firm:
        return []
    if commonest(row.fields is not None for row in firm):
        return [(row, row.fields or row.tokens) for row in firm]
    if _has_space_blanks(firm):
        return list(zip(firm, _by_column(firm), strict=True))
    is_spaced = commonest(map(_is_spaced, firm))
    found = [(row, row.tokens if is_spaced else list("".join(row.tokens))) for row in rows]
    width = commonest(len(cells) for row, cells in found if not row.is_doubtful)
    blanks = set("".join(row.text for row in firm)) if width and len(firm) % width else set()
    return [(r, c) for r, c in found if not r.is_doubtful or (len(c) == width and c[0] in blanks)]


def drawn_box(rows: Sequence[DrawnRow], size: int) -> str | None:
    """The shape that the uprights give the boxes."""
    parts, *others = {len(row.text.strip().strip("|").split("|")) for row in rows}
    fits = not others and 1 < parts < size and size % parts == 0
    return f"{parts}x{size // parts}" if fits else None


def _is_spaced(row: DrawnRow) -> bool:
    """Whether each token is a cell, as against a run of cells."""
    tokens = row.tokens
    is_ragged = len(tokens) >= MIN_SIZE and len(set(map(len, tokens))) > 1
    return (
        len(tokens) >= 9 or is_ragged or is_marked_row(tokens) or all(len(t) == 1 for t in tokens)
    )


def _has_space_blanks(rows: Sequence[DrawnRow]) -> bool:
    """Whether the rows have uprights, no blank symbol, and fewer digits than a full grid."""
    tokens = " ".join(token for row in rows[1:] for token in row.tokens)
    if not all("|" in row.text for row in rows) or re.search(
        r"[-._*?]|\b(?:00?|[xX]|(?=\w?\w?0)\w{3})\b", tokens
    ):
        return False
    widths = {len("".join(row.tokens)) for row in rows}
    return len({len(row.tokens) for row in rows}) > 1 < len(widths) or max(widths) < MIN_SIZE


def _by_column(rows: Sequence[DrawnRow]) -> list[list[str]]:
    """Where a blank is a space, only its column tells which cell a digit is in."""
    is_framed = all(row.text.strip()[0] == "|" == row.text.strip()[-1] for row in rows)
    parted = [(row.text.strip()[1:-1] if is_framed else row.text).split("|") for row in rows]
    count = commonest(map(len, parted))
    if count >= MIN_SIZE and all(len(part.split()) <= 1 for parts in parted for part in parts):
        return [[part.strip() for part in parts] for parts in parted]
    each = len(rows) // count
    if len(rows) % count or not count - 1 <= each <= count + 2:
        each = count
    widths = [max(len(parts[k]) for parts in parted if k < len(parts)) for k in range(count)]
    if not is_framed and count > 1:  # the outer parts lack their outer margins
        widths = [max(widths[1:-1] or [widths[0] + (widths[0] >= 2 * each)])] * count
    found = []
    for first, *others in parted:
        parts = zip([first.rjust(widths[0]), *others], widths, strict=False)
        cells = [cell for part, width in parts for cell in _slots(part, width, each)]
        found.append(cells + others[count - 1 :])
    return found


def _slots(text: str, width: int, count: int) -> list[str]:
    """The cells of one box's row. Two digits in one slot make a cell that is refused."""
    slots = [""] * count
    for token in re.finditer(r"\S+" if width >= 2 * count - 1 else r"\S", text):
        slot = min(sum(token.span()) * count // (2 * max(width, 1)), count - 1)
        slots[slot] += ("/" if slots[slot] else "") + token[0]
    return slots
