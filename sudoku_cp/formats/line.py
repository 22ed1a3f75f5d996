"""A whole puzzle on one line, among ids, ratings, solutions and remarks."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from math import isqrt
from urllib.parse import unquote

from sudoku_cp.errors import InputError
from sudoku_cp.formats.entry import Entry, ReadOptions, amended
from sudoku_cp.formats.symbols import ANNOTATION, BLANKS, Cells, has_blank, make_entry
from sudoku_cp.model.geometry import size_for

MAX_LINE_CELLS = 100_000

_SEPARATOR = re.compile(r"""([\s,;:|/\\"'`=&#()\[\]{}<>]+)""")
_LIBRARY = re.compile(r":[0-9][^:]*:[^:]*:([^:]+)")
_CELL = re.compile(r"[0-9]{1,2}|-1|[.]{2}|\S")
_SCIENTIFIC = re.compile(r"[0-9]\.[0-9]+[eE]\+[0-9]{2}")
_PUZZLE_CHARACTERS = frozenset("123456789" + BLANKS)


def read_line(text: str, options: ReadOptions, expected: int | None = None) -> Entry | None:
    """The entry for a line, or None if nothing on it looks like a puzzle."""
    if len(text) > MAX_LINE_CELLS:
        raise InputError(f"a line of {len(text):,} characters is too long to be one puzzle")
    bare = ANNOTATION.sub("", text).strip()
    is_link = "://" in bare or bool(re.search(r"[a-z]/\S*\?\w+=", bare[:200]))
    if library := _LIBRARY.match(bare):  # HoDoKu: "+5" is a digit that a player wrote
        bare = re.sub(r"\+[1-9]", ".", library[1])
    elif is_link:
        bare = unquote(bare).replace("?", " ")
    pieces = list(_join_rows(_pieces(re.split(r"\s(?:#|//)", bare)[0])))
    likely = [piece for piece in pieces if looks_like_cells(piece, options)]
    if not likely:
        _refuse_near_misses(pieces, options)
        return None
    longest = max(map(len, likely))
    cells, *others = (
        piece for piece in likely if len(piece) >= (0.8 * longest if longest < 700 else 81)
    )
    stated = others[0] if others else None
    if stated and not has_blank(cells) and has_blank(stated):
        cells, stated = stated, cells
    entry = make_entry(cells, options, stated, annotations=text, expected=expected)
    before = pieces[
        : next(at for at, piece in enumerate(pieces) if piece is cells or piece is stated)
    ]
    if before and not is_link:
        entry = amended(
            entry, name=" ".join(p if isinstance(p, str) else " ".join(p) for p in before)
        )
    return entry


def looks_like_cells(cells: Cells, options: ReadOptions) -> bool:
    """Whether this is meant as a grid, perhaps a faulty one, and is no id, date or word."""
    if len(cells) < 16 or (len(cells) < 30 and not size_for(len(cells))):
        return False
    known = _PUZZLE_CHARACTERS.union(options.symbols or "", (options.symbols or "").swapcase())
    share = sum(cell in known or (len(cells) > 99 and cell.isalnum()) for cell in cells) / len(
        cells
    )
    return share > (0.85 if len(cells) > 64 else 0.93)


def _pieces(text: str) -> list[Cells]:
    """The words of a line. A run of one-cell words, evenly separated, is one piece."""
    for delimiter in ",;\t":
        if size_for(text.count(delimiter) + 1):  # an empty field is a blank
            fields = [field.strip() or "." for field in text.split(delimiter)]
            if all(map(_CELL.fullmatch, fields)):
                return [fields]
    parts = _SEPARATOR.split(text)
    words = parts[::2]
    gaps = ["", *("".join(sorted(set(gap) & set(",;:\t"))) for gap in parts[1::2])]
    usual = Counter(gaps).most_common(1)[0][0]
    pieces: list[Cells] = []
    for word, gap in zip(words, gaps, strict=True):
        last = pieces[-1] if pieces else ""
        if not _CELL.fullmatch(word):
            pieces += [_without_row_marks(word)] if word else []
        elif isinstance(last, list) and gap == usual:
            last.append(word)
        else:
            pieces.append([word])
    return pieces


def _without_row_marks(word: str) -> str:
    """Undo rows joined by a character that could also be a blank, such as "-"."""
    size = isqrt(len(word))
    marks = set(word[size :: size + 1])
    if (
        len(word) == size * size + size - 1
        and len(marks) == 1
        and word.count(word[size]) == size - 1
    ):
        return word if word[size].isalnum() or word[size] == "." else word.replace(word[size], "")
    return word


def _join_rows(pieces: list[Cells]) -> Iterator[Cells]:
    """Join pieces of equal length that are the rows, bands or triads of a grid or of two."""
    for length, group in groupby(pieces, key=len):
        run = list(group)
        for grids in (1, 2):
            size = size_for(length * len(run) // grids) if len(run) % grids == 0 else None
            count = len(run) // grids
            if size and count > 2 and (length == size or size in (length**2, count**2)):
                for start in range(0, len(run), count):
                    yield _text_if_narrow(
                        [cell for piece in run[start : start + count] for cell in piece]
                    )
                break
        else:
            for piece in run:
                half = len(piece) // 2
                twice = isinstance(piece, list) and len(piece) == 2 * half and size_for(half)
                yield from (piece[:half], piece[half:]) if twice else (piece,)


def _text_if_narrow(cells: list[str]) -> Cells:
    return "".join(cells) if all(len(cell) == 1 for cell in cells) else cells


def _refuse_near_misses(pieces: list[Cells], options: ReadOptions) -> None:
    for piece in pieces:
        if isinstance(piece, str) and _SCIENTIFIC.fullmatch(piece):
            make_entry(piece, options)
    rows = [piece for piece in pieces if len(piece) > 3 and _PUZZLE_CHARACTERS.issuperset(piece)]
    if len(rows) > 3:
        width = Counter(map(len, rows)).most_common(1)[0][0]
        for number, row in enumerate(rows, 1):
            if len(row) != width:
                raise InputError(f"row {number} has {len(row)} cells, expected {width}")
        raise InputError(f"the line has {len(rows)} rows of {width} cells, expected {width} rows")
