"""Lines that draw a grid: telling rows from borders and titles, and cutting rows into cells."""

import csv
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from sudoku_cp.formats.entry import ReadOptions
from sudoku_cp.formats.stream import Line
from sudoku_cp.formats.symbols import BLANKS
from sudoku_cp.model.geometry import MAX_SIZE

T = TypeVar("T", bound=Hashable)

_BORDER = re.compile(r"[-+=|*.:'_~!\s]+")
_WORD = re.compile(r"[^\W\d_xX]{3}|^\s*[^\W\d_xX]{2,}[.:]?\s+#?[0-9]+\s*$")
_DATE = re.compile(r"\s*(?:[0-9]{4}([-/.])[0-9]{2}\1[0-9]{2}|[0-9]{2}([-/.])[0-9]{2}\2[0-9]{4})\s*")
_MARGIN = re.compile(r"^\s*(?:>+|\[[0-9]+,\])")
"""A quoted mail's mark, or the row label that R prints."""
_COMMON = frozenset("123456789" + BLANKS)


class Row(NamedTuple):
    line: Line
    text: str
    """With a bar for every kind of upright."""
    fields: list[str] | None = None
    """The cells, if commas, semicolons or tabs separate them."""
    doubtful: bool = False
    """All dashes or the like: a row of blanks if its neighbours use that blank, else a border."""

    @property
    def tokens(self) -> list[str]:
        return self.text.replace("|", " ").split()


def commonest(values: Iterable[T]) -> T:
    return Counter(values).most_common(1)[0][0]


def is_border(text: str) -> bool:
    return bool(_BORDER.fullmatch(text))


def as_row(line: Line, text: str, options: ReadOptions) -> Row | None:
    """The line as one row of a grid, if it could be one."""
    if len(text) > 2000 or _DATE.fullmatch(text):
        return None
    text = _MARGIN.sub("", text)
    if re.fullmatch(r"\s*(?:\[[^\[\],]{1,2}\]\s*){4,}", text):  # each cell in brackets
        text = re.sub(r"\]\s*\[|[\[\]]", "|", text)
    for delimiter in ",;\t":
        if text.count(delimiter) >= 3 and "|" not in text and not _has_two_delimiters(text):
            fields = [cell_text(f) for f in next(csv.reader([text], delimiter=delimiter))]
            words = sum(len(field) > 2 for field in fields)
            if len(fields) <= 80 and max(map(len, fields)) < 30 and 2 * words < len(fields):
                return Row(line, text, fields)
    text = re.split(r"\s(?:#|//)", text)[0]
    if "|" in text:
        text = re.sub(r"\*\*(\w+)\*\*|&nbsp;", r"\1", text)
    if is_border(text):
        marks = set(text) - set("|! \t")
        if len(marks) > 1 or not marks <= set(BLANKS):
            return None
        return Row(line, text.replace("!", "|"), doubtful=bool(marks - {"."}))
    row = Row(line, re.sub("[:!]", "|", text) if re.search("[|!]| : ", text) else text)
    return row if _is_plausible(row, options) else None


def _has_two_delimiters(text: str) -> bool:
    """One for cells and one for rows means a whole puzzle."""
    return sum(text.count(mark) >= 3 for mark in ",;\t/") > 1 and len(text) > 120


def cell_text(value: object) -> str:
    """A spreadsheet's or a program's value as the text of a cell: 5.0 is "5"."""
    text = "" if value is None else str(value).strip()
    return (
        re.sub(r"^(-?[0-9]{1,2})(?:[.,]0*(?:[eE]\+00)?|[eE]\+00)$", r"\1", text)
        if len(text) > 1
        else text
    )


def _is_plausible(row: Row, options: ReadOptions) -> bool:
    tokens = row.tokens
    characters, lengths = "".join(tokens), {len(token) for token in tokens}
    longest = max(lengths, default=0)
    if row.text.count("|") >= 2 and longest <= 2:
        return len(tokens) <= MAX_SIZE + 1
    # Up to nine long tokens may be a row of pencilmarks, in which digits rise.
    marks = len(tokens) <= 9 and all(re.fullmatch("1?2?3?4?5?6?7?8?9?", t) for t in tokens)
    width = len(tokens) if len(tokens) >= 9 and (longest <= 2 or marks) else len(characters)
    if not 4 <= width <= MAX_SIZE + 1 or (longest >= 16 and len(tokens) > 1):
        return False
    if len(tokens) >= 16 and longest > 2:
        return False  # a small puzzle with a remark
    known = _COMMON.union(options.symbols or "", (options.symbols or "").swapcase())
    share = sum(character in known for character in characters) / len(characters)
    if share == 1 or (share >= 0.6 and not _WORD.search(row.text)):
        return True
    # What is left is a row of letters, or a title.
    symbols = "".join(character for character in characters if character not in BLANKS)
    return (
        width >= 9
        and symbols.isalnum()
        and (symbols.isupper() or symbols.islower())
        and (longest <= 2 or len(lengths) == 1)
        and (len(symbols) < 0.9 * len(characters) or len(set(symbols)) == len(symbols))
    )


def cut(rows: Sequence[Row]) -> list[tuple[Row, list[str]]]:
    """Cut neighbouring rows into cells, all in one style, and leave out the borders among them."""
    firm = [row for row in rows if not row.doubtful]
    if not firm:
        return []
    if commonest(row.fields is not None for row in firm):
        return [(row, row.fields or row.tokens) for row in firm]
    characters = set("".join(row.text for row in firm))
    if _has_space_blanks(firm):
        return list(zip(firm, _by_column(firm), strict=True))
    spaced = commonest(_is_spaced(row.tokens) for row in firm)
    found = [(row, row.tokens if spaced else list("".join(row.tokens))) for row in rows]
    sure = [(row, cells) for row, cells in found if not row.doubtful]
    width = commonest(len(cells) for _, cells in sure)
    if not width or len(sure) % width == 0:
        return sure
    return [(r, c) for r, c in found if not r.doubtful or (len(c) == width and c[0] in characters)]


def box_width(rows: Sequence[Row], size: int) -> int | None:
    """How wide the uprights say that the boxes are."""
    counts = {len(row.text.strip().strip("|").split("|")) for row in rows}
    parts = counts.pop()
    return size // parts if not counts and 1 < parts < size and size % parts == 0 else None


def _is_spaced(tokens: Sequence[str]) -> bool:
    """Whether each token is a cell, as against a run of cells."""
    return len(tokens) >= 9 or (len(tokens) >= 4 and len(set(map(len, tokens))) > 1)


def _has_space_blanks(rows: Sequence[Row]) -> bool:
    """Whether the rows have uprights, no blank symbol, and fewer digits than a full grid."""
    if not all("|" in row.text for row in rows):
        return False
    tokens = [token for row in rows[1:] for token in row.tokens]
    if any(token in ("0", "00", "x", "X") or set(token) & set("._-*?") for token in tokens):
        return False
    if any(len(token) == 3 and "0" in token for token in tokens):
        return False
    widths = {len("".join(row.tokens)) for row in rows}
    return len({len(row.tokens) for row in rows}) > 1 < len(widths) or max(widths) < 4


def _by_column(rows: Sequence[Row]) -> list[list[str]]:
    """Where a blank is a space, only its column tells which cell a digit is in."""
    framed = all(row.text.strip()[0] == "|" == row.text.strip()[-1] for row in rows)
    cut_up = [(row.text.strip()[1:-1] if framed else row.text).split("|") for row in rows]
    count = commonest(map(len, cut_up))
    if count >= 4 and all(len(part.split()) <= 1 for parts in cut_up for part in parts):
        return [[part.strip() for part in parts] for parts in cut_up]
    each = len(rows) // count
    if len(rows) % count or not count - 1 <= each <= count + 2:
        each = count
    widths = [max(len(parts[k]) for parts in cut_up if k < len(parts)) for k in range(count)]
    if not framed and count > 1:  # the outer parts lack their outer margins
        widths = [max(widths[1:-1] or [widths[0] + (widths[0] >= 2 * each)])] * count
    found = []
    for parts in cut_up:
        cells: list[str] = []
        for k, (part, width) in enumerate(zip(parts, widths, strict=False)):
            text = part.rjust(width) if k == 0 else part
            slots = [""] * each
            for token in re.finditer(r"\S+" if width >= 2 * each - 1 else r"\S", text):
                slot = min(sum(token.span()) * each // (2 * max(width, 1)), each - 1)
                slots[slot] += ("/" if slots[slot] else "") + token[0]
            cells += slots
        found.append(cells + parts[count:])
    return found
