"""Puzzles in XML."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NoReturn
from xml.parsers import expat

from sudoku_cp.formats.entry import Entry, PlacedError, ReadOptions, attempt
from sudoku_cp.formats.fields import PUZZLE_NAMES, SOLUTION_NAMES, holds_puzzle, read_field
from sudoku_cp.formats.limits import (
    MAX_NESTING,
    MAX_RECORD_BYTES,
    TOO_DEEP,
    TOO_LARGE,
)
from sudoku_cp.formats.symbols import with_solution


def read_xml(chunks: Iterable[bytes], options: ReadOptions) -> Iterator[Entry]:
    """Each attribute or element text that holds a puzzle, as in an OpenSudoku collection."""
    parser = expat.ParserCreate("utf-8")
    found: list[Entry] = []
    texts: list[list[str]] = []

    def take(name: str, value: str, sure: bool = False) -> None:
        if name.lower() in SOLUTION_NAMES and found:
            found[-1] = with_solution(found[-1], value.strip())
        elif sure or (
            holds_puzzle(value, options) and (name.lower() in PUZZLE_NAMES or len(value) > 64)
        ):
            found.append(attempt(partial(read_field, value, options), parser.CurrentLineNumber))

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(texts) >= MAX_NESTING:
            raise PlacedError(f"elements are {TOO_DEEP}", line=parser.CurrentLineNumber)
        texts.append([])
        for name in sorted(attributes, key=SOLUTION_NAMES.__contains__):
            take(name, attributes[name], sure=(tag, name) == ("game", "data"))

    def refuse_entity(*_: object) -> NoReturn:
        raise PlacedError("XML entity declarations are not allowed", line=parser.CurrentLineNumber)

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda tag: take(tag, "".join(texts.pop()))
    parser.CharacterDataHandler = lambda text: texts[-1].append(text) if text.strip() else None
    parser.EntityDeclHandler = refuse_entity
    since_record = 0
    try:
        for chunk in chunks:
            before = len(found)
            parser.Parse(chunk)
            since_record = 0 if len(found) > before else since_record + len(chunk)
            if since_record > MAX_RECORD_BYTES:
                raise PlacedError(f"a record is {TOO_LARGE}", line=parser.CurrentLineNumber)
            yield from found[:-1]  # the last may yet get its solution
            del found[:-1]
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        found.append(Entry(error=f"bad XML: {expat.ErrorString(error.code)}", line=error.lineno))
    yield from found
