"""Handing a setter's puzzle to its reader."""

import re
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

from sudoku_cp.errors import InputError
from sudoku_cp.formats.entry import Entry, ReadOptions
from sudoku_cp.formats.setters import definition, fpuzzles, iss, signs, sudokupad, toml


def read_text(text: str, options: ReadOptions) -> Entry:
    """One line, of which `signs.is_variant` holds."""
    if signs.ISS_START.match(text):
        return iss.read_iss(text, options)
    if query := re.search(r"[?&]q=([^&#\s]*)", text):
        return iss.read_iss(unquote(query[1].replace("+", " ")), options)
    if data := re.search(r"(?:^|[?&]load=|(?:^|[/=])(?:fpuzzles|fpuz))(N[^?&#\s,;]*)", text):
        return fpuzzles.read_compressed(unquote(data[1]), options)
    if native := re.search(signs.SUDOKUPAD, text):
        return sudokupad.read_native(unquote(native[1]), options)
    if re.match(signs.SOLO, text):
        raise InputError("a Solo game id is not read; state its givens and rules in a puzzle file")
    raise InputError(
        "this link does not carry an f-puzzles puzzle, and nothing is fetched. Paste a long link "
        "that has '?load=' or '/fpuzzles' in it (f-puzzles: Export, then Open With Link), "
        "or the puzzle's f-puzzles JSON"
    )


READERS: dict[str, Callable[[Any, ReadOptions], Entry]] = {
    "text": read_text,
    "iss": iss.read_iss,
    "fpuzzles": fpuzzles.read_fpuzzles,
    "definition": definition.read_definition,
    "definition text": definition.read_definition_text,
    "toml": toml.read_toml,
}
