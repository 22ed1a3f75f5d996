"""XML as statements: an element is an object of its attributes, its children and its text."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NoReturn
from xml.parsers import expat

from sudoku_cp.formats.containers.brackets import Test, read_bracket
from sudoku_cp.formats.containers.literal import Statement
from sudoku_cp.formats.containers.members import Token
from sudoku_cp.formats.entry import PlacedError


def parse(texts: Iterable[str], holds_records: Test) -> Iterator[Statement]:
    tokens = _tokens(texts)
    for token in tokens:
        if token.kind == "open":
            yield from (
                Statement(v, token.line) for v in read_bracket(token, tokens, holds_records)
            )


def _tokens(texts: Iterable[str]) -> Iterator[Token]:
    parser = expat.ParserCreate()
    found: list[Token] = []
    contents: list[list[str]] = []  # the text of each open element

    def add(key: str, kind: str, value: str) -> None:
        line = parser.CurrentLineNumber
        found.extend([Token("key", key, line), Token(kind, value, line)])

    def start(tag: str, attributes: dict[str, str]) -> None:
        contents.append([])
        add(tag, "open", "<")
        for name, value in attributes.items():
            add(name, "value", value)

    def end(_: str) -> None:
        if (text := "".join(contents.pop())).strip():
            add("text", "value", text)
        found.append(Token("close", None, parser.CurrentLineNumber))

    def refuse_entity(*_: object) -> NoReturn:
        raise PlacedError("XML entity declarations are not allowed", line=parser.CurrentLineNumber)

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = lambda text: contents[-1].append(text)
    parser.EntityDeclHandler = refuse_entity
    for text in chain(texts, [None]):
        try:
            parser.Parse(text or "", text is None)
        except expat.ExpatError as error:
            yield from found
            raise PlacedError(
                f"bad XML: {expat.ErrorString(error.code)}", line=error.lineno
            ) from None
        yield from (
            Token("other", None, parser.CurrentLineNumber, text or ""),
            *found,
        )  # its length
        found.clear()
