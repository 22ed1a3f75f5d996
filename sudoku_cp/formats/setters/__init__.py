"""Puzzles from setters' tools: f-puzzles, SudokuPad and Interactive Sudoku Solver (ISS).

Nothing is ever fetched, and no rule is left out unless the user names it. This module only
recognises them; the readers, and the rules with them, are imported when one is met.
"""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote

from sudoku_cp.errors import InputError
from sudoku_cp.formats.entry import Entry, ReadOptions

ISS_START = re.compile(
    r"\s*\.{1,3}(?:~[Rr]\w[Cc]\w|[A-Z][A-Za-z]*~|[A-Z][a-z][A-Za-z]{5,}(?:\.[A-Z~]|\.*\s*$))"
)
_SITES = r"f-puzzles\.com|sudokupad\.app|crackingthecryptic\.com|tinyurl\.com"
_LINK = re.compile(rf"(?:^|[\s/.])(?:{_SITES})/|[?&](?:load=N4|q=(?:\.|%2[eE])[A-Z~%])")
_COMPRESSED = re.compile(r"(?:fpuzzles|fpuz)?(N4[A-Za-z][A-Za-z0-9+/=% ]{12,})")


def is_fpuzzles(data: Mapping[str, Any]) -> bool:
    grid = data.get("grid")
    return isinstance(grid, list) and any(
        isinstance(row, list) and any(isinstance(cell, Mapping) for cell in row[:1])
        for row in grid[:1]
    )


def is_variant(text: str) -> bool:
    """Whether a line or a field is a link, compressed f-puzzles data, or ISS text."""
    return bool(
        ISS_START.match(text) or _COMPRESSED.match(text) or ("/" in text and _LINK.search(text))
    )


def read_variant(text: str, options: ReadOptions) -> Entry:
    from sudoku_cp.formats.setters.fpuzzles import read_compressed
    from sudoku_cp.formats.setters.iss import read_iss

    if ISS_START.match(text):
        return read_iss(text, options)
    if query := re.search(r"[?&]q=([^&#\s]*)", text):
        return read_iss(unquote(query[1].replace("+", " ")), options)
    if data := re.search(r"(?:^|[?&]load=|(?:^|[/=])(?:fpuzzles|fpuz))(N[^?&#\s,;]*)", text):
        return read_compressed(unquote(data[1]), options)
    raise InputError(
        "this link does not carry an f-puzzles puzzle, and nothing is fetched. Paste a long link "
        "that has '?load=' or '/fpuzzles' in it (f-puzzles: Export, then Open With Link), "
        "or the puzzle's f-puzzles JSON"
    )
