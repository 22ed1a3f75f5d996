"""Saved games. What the player did is no part of the puzzle, and a warning says so."""

import re

from sudoku_cp.formats.records import Board, Cells, Record

ENTRIES = "the digits that a player entered were left out"
_HODOKU = re.compile(r":[0-9][^:]*:[^:]*:(?P<cells>[^:]{16,})(?::(?P<struck>[^:]*))?")
_OPENSUDOKU = re.compile(r"(?:version: *[0-9]\s*)?((?:[0-9]\|(?:[-0-9,]*\|){1,2}[01]\|){81})")


def saved_game(text: str) -> Record | None:
    """A line of a HoDoKu library, or the state of an OpenSudoku game."""
    if game := _HODOKU.match(text):
        givens, entered = re.subn(r"\+[1-9]", ".", game["cells"].strip())
        struck = ["the candidates that were struck out are kept"] if game["struck"] else []
        return Record(Board(givens), warnings=(*[ENTRIES][:entered], *struck))
    if (game := _OPENSUDOKU.fullmatch(text)) and ("-" in text or text[0] == "v"):
        fields = game[1].split("|")[:-1]
        step = len(fields) // 81  # a digit, its notes, and whether the player may change it
        return only_givens(fields[::step], [flag == "0" for flag in fields[step - 1 :: step]])
    return None


def only_givens(cells: Cells, are_given: list[bool]) -> Record:
    givens = [cell if is_given else "" for cell, is_given in zip(cells, are_given, strict=False)]
    entered = any(
        cell.strip("0.") != given.strip("0.") for cell, given in zip(cells, givens, strict=False)
    )
    return Record(Board(givens), warnings=(ENTRIES,) if entered else ())


def without_entries(cells: Cells) -> tuple[Cells, tuple[str, ...]]:
    """In SudoCue's grid of candidates, "u3" is a 3 that a player entered. The marks rest on it."""
    if isinstance(cells, str) or not any(
        re.fullmatch("u[1-9]", cell) for cell in cells if len(cell) == 2
    ):
        return cells, ()
    return [cell if len(cell) == 1 else "." for cell in cells], (f"{ENTRIES}, with the marks",)
